#version 450
// about: `precise` keeps the rounding error that a driver would simplify away
// run: main global=1
// in: f32 16777216.0 1.0
// out: f32 0.0
// has: NoContraction

layout(local_size_x = 1) in;
layout(binding = 0) buffer In { float big, small; };
layout(binding = 1) buffer Out { float kept; };

void main() {
  precise float difference = (big + small) - big;
  kept = difference;
}
