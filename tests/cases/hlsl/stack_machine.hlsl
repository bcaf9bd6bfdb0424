// about: a bytecode interpreter whose switch continues, falls through and returns
// run: main global=8
// in: u32 2 1 1 4 9 6 0 3 3 5 2 0
// in: u32 0 1 4 7 20 99 101 1000
// out: u32 27 2 24 2 96 2 1140 2 2068512 2 3990671544 1 1983610280 1 2979 2

[[vk::binding(0)]] StructuredBuffer<uint> code;
[[vk::binding(1)]] StructuredBuffer<uint> seeds;
[[vk::binding(2)]] RWStructuredBuffer<uint2> results;

struct Machine {
  uint stack[8], depth, acc;
  void push(uint v) { stack[depth++] = v; }
  uint pop() { return stack[--depth]; }
  uint top() { return stack[depth - 1]; }
  void run() {
    uint pc = 0;
    for (uint fuel = 0; fuel < 200; fuel++) {
      uint op = code[pc++];
      switch (op) {
      case 0: return;
      case 1: push(code[pc++]); continue;
      case 2: acc = acc * 3 + top(); break;
      case 3: push(top()); break;
      case 4: stack[depth - 1]++;
      case 5: { uint b = pop(); stack[depth - 1] -= b; break; }
      case 6: pc++; if (top() == 0 || top() >= 100) continue; pc = code[pc - 1]; break;
      default: acc ^= op;
      }
    }
  }
};

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Machine m = (Machine)0;
  m.push(seeds[i]);
  m.run();
  results[i] = uint2(m.acc, m.depth);
}
