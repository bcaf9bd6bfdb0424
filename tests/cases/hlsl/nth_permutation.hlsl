// about: repeated next-permutation steps on a struct inside a derived struct
// run: main global=4
// in: u32 415 152 549 527
// out: u32 3 2 1 0 5 4 1 2 3 4 0 5 4 2 5 1 3 0 4 1 5 3 2 0

struct Order { uint at[6]; };

[[vk::binding(0)]] StructuredBuffer<uint> ranks;
[[vk::binding(1)]] RWStructuredBuffer<Order> orders;

struct Holder { Order order; };
struct Walker : Holder {
  uint steps;
  void swap(int a, int b) { uint t = order.at[a]; order.at[a] = order.at[b]; order.at[b] = t; }
  bool advance() {
    int p = 4, q = 5;
    while (order.at[p] > order.at[p + 1]) if (--p < 0) return false;
    while (order.at[q] < order.at[p]) q--;
    swap(p, q);
    for (p++, q = 5; p < q; p++, q--) swap(p, q);
    steps++;
    return true;
  }
};

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Walker w = {0, 1, 2, 3, 4, 5, 0};
  while (w.steps < ranks[i] && w.advance()) {}
  orders[i] = w.order;
}
