// about: backtracking over arrays passed by value, with results in a buffer of bools
// run: main global=8
// in: u16 97 42 98 63 99 0 0 0 42 97 98 42 97 98 0 0 42 42 42 0 0 0 0 0 97 63 99 42 100 0 0 0 42 97 42 98 42 99 0 0 97 98 99 0 0 0 0 0 63 42 63 0 0 0 0 0 42 120 0 0 0 0 0 0
// in: u16 97 120 120 98 98 121 99 0 97 98 97 97 98 97 98 0 0 0 0 0 0 0 0 0 97 98 99 100 100 101 0 0 99 98 97 97 98 98 99 0 97 98 99 100 0 0 0 0 97 0 0 0 0 0 0 0 120 120 120 120 120 120 120 0
// out: u32 1 1 1 0 1 0 0 1

struct Text { int16_t c[8]; };

[[vk::binding(0)]] StructuredBuffer<Text> patterns;
[[vk::binding(1)]] StructuredBuffer<Text> texts;
[[vk::binding(2)]] RWStructuredBuffer<bool> matched;

bool match(int16_t p[8], int16_t t[8]) {
  int a = 0, b = 0, star = -1, mark = 0;
  while (t[b]) {
    if (p[a] == 42) { star = a++; mark = b; }
    else if (p[a] == 63 || p[a] == t[b]) { a++; b++; }
    else if (star >= 0) { a = star + 1; b = ++mark; }
    else return false;
  }
  while (p[a] == 42) a++;
  return !p[a];
}

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Text p = patterns[i], t = texts[i];
  matched[i] = match(p.c, t.c);
}
