// about: exact determinants with pivoting, in an array of 64-bit vectors indexed at run time
// run: main global=4
// in: i16 0 -649 -664 838 99 54 83 90 -262 -725 -605 -691 635 -199 616 -358 0 797 517 -570 0 -853 -480 181 -160 -600 513 212 -845 652 181 -290 0 868 -714 525 0 -366 161 -149 0 -172 680 -444 0 209 695 129 -225 403 -444 355 761 714 653 846 -501 750 -410 775 -80 615 745 -436
// out: i64 27508208633 261560980825 0 315254493515

[[vk::binding(0)]] StructuredBuffer<int16_t4> rows;
[[vk::binding(1)]] RWStructuredBuffer<int64_t> determinants;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  int64_t4 m[4];
  for (int r = 0; r < 4; r++) m[r] = rows[i * 4 + r];
  int64_t last = 1, sign_ = 1;
  [loop] for (int k = 0; k < 3; k++) {
    int p = k;
    while (m[p][k] == 0)
      if (++p == 4) { determinants[i] = 0; return; }
    if (p != k) { int64_t4 t = m[p]; m[p] = m[k]; m[k] = t; sign_ = -sign_; }
    for (int r = k + 1; r < 4; r++) m[r] = (m[r] * m[k][k] - m[k] * m[r][k]) / last;
    last = m[k][k];
  }
  determinants[i] = sign_ * m[3].w;
}
