// about: a state machine over packed characters, left from a switch in two loops
// run: main global=6
// in: u32 858468913 13620 941635373 0 724905521 50 3353387 0 842276896 32 539697209 8241
// out: i32 357 3 -1 0 -1 1 -2 1 42 1 10 3

[[vk::binding(0)]] StructuredBuffer<uint> text;
[[vk::binding(1)]] RWStructuredBuffer<int2> results;

int2 scan(uint line_number) {
  int state = 0, number = 0, total = 0, tokens = 0;
  for (uint w = 0; w < 2; w++) {
    uint word = text[2 * line_number + w];
    for (uint b = 0; b < 4; b++, word >>= 8) {
      uint c = word & 255;
      if (c - 48 < 10) {
        if (state != 1) {
          number = 0;
          tokens++;
        }
        state = 1;
        number = number * 10 + c - 48;
        continue;
      }
      if (state == 1)
        total += number;
      switch (c) {
      case 0: return int2(total, tokens);
      case 43:
        if (state == 2)
          return int2(-2, tokens);
        state = 2;
        tokens++;
        break;
      case 32:
        if (state == 1)
          state = 0;
        break;
      default: return int2(-1, tokens);
      }
    }
  }
  return int2(total, tokens);
}

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  results[id.x] = scan(id.x);
}
