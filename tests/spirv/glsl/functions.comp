#version 450
// about: parameters that are in, out and inout, among them an array; a private counter
// run: main global=1
// inout: i32 5 -1 9 3 3 0 0 -> -1 0 3 3 5 9 9

layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int values[6]; int swaps; };
int count = 0;

void order(inout int a, inout int b, out bool swapped) {
  swapped = a > b;
  if (swapped) { int t = a; a = b; b = t; count++; }
}

void sort(inout int list[6]) {
  bool again, swapped;
  do {
    again = false;
    for (int i = 0; i < 5; i++) { order(list[i], list[i + 1], swapped); again = again || swapped; }
  } while (again);
}

void main() {
  int list[6] = values;
  sort(list);
  values = list;
  swaps = count;
}
