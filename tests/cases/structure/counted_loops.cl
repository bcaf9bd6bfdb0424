// about: loops of a fixed count run as often, and leave the same values, once their tests are at the bottom
// portable: yes
// run: k global=1
// out: i32 19 12 8 13 -14 5 24 110 3 6
// value: i32 1
kernel void k(global int *out, int one) {
  int i, sum = one;
  for (i = 0; i < 10; i += 3) sum += i;
  out[0] = sum, out[1] = i;

  // One value of the header feeds another, and a third comes from the loop before.
  int a = 0, b = one, kept = 0;
  for (uint j = 1; j <= 6; j++) { int c = a + b; a = b, b = c, kept = sum; }
  out[2] = a, out[3] = b, out[4] = 5 - kept;

  int evens = 0;
  for (long j = -4; j <= 4; j++) { if (j & one) continue; evens++; }
  out[5] = evens;

  int cells = 0, column = 0;
  for (int row = 0; row < 4; row++)
    for (column = 0; column < 6; column++) cells += one;
  out[6] = cells, out[9] = column;

  int last = 0;
  for (int j = 100; j < 120; j += 10) last = j * one;
  out[7] = last;

  for (i = 0; i < 9; i++) if (i == 3 * one) break;
  out[8] = i;
}
