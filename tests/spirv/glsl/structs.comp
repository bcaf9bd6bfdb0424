#version 450
// about: copies between std140, std430 and no layout at all, by OpCopyLogical
// run: main global=1
// in: i32 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
// out: i32 1 5 9 11 13 14 15 16

layout(local_size_x = 1) in;
struct Pair { int items[2]; };
struct Whole { Pair pair; ivec2 tail; };
layout(std140, binding = 0) buffer In { Whole whole; ivec3 three; int last; } source;
layout(std430, binding = 1) buffer Out { Whole whole; ivec3 three; int last; } target;

void main() {
  Whole copy = source.whole;
  copy.tail.y += 1;
  target.whole = copy;
  target.three = source.three;
  target.last = source.last;
}
