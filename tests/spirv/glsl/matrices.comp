#version 450
// about: matrices by rows and by columns, with a stride that is not their columns' size
// run: main global=1
// in: f32 1.0 2.0 0.0 0.0 3.0 4.0 0.0 0.0 5.0 6.0 0.0 0.0 7.0 8.0 0.0 0.0
// out: f32 26.0 38.0 30.0 44.0 6.0 8.0 -2.0 7.0 abs=0.0001

layout(local_size_x = 1) in;
layout(std140, binding = 0) buffer In { mat2 a; layout(row_major) mat2 b; };
layout(std430, binding = 1) buffer Out { mat2 product; vec2 column; float det, element; };

void main() {
  product = a * b;
  column = b[int(a[0][0])];
  det = determinant(transpose(a));
  element = b[0][1];
}
