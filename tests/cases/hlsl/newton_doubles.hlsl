// about: Newton iteration on doubles, started from their exponent bits
// run: main global=4
// in: f64 2 10 1e+10 0.0625
// out: f64 1.4142135623730951 1.0 3.1622776601683795 3.0 100000.0 33.0 0.25 -4.0 abs=1e-9

[[vk::binding(0)]] StructuredBuffer<double> values;
[[vk::binding(1)]] RWStructuredBuffer<double2> results;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  double x = values[i];
  uint low, high;
  asuint(x, low, high);
  int exponent = int(high >> 20) - 1023;
  double root = asdouble(0u, uint(exponent / 2 + 1023) << 20), before;
  do {
    before = root;
    root = 0.5l * (root + x / root);
  } while (abs(root - before) > 1e-13l * root);
  results[i] = double2(root, exponent);
}
