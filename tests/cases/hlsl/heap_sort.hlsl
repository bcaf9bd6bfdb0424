// about: heap sort in place in a buffer, through templates and a swap of two elements
// run: main global=3
// inout: i32 12 25 -27 -17 -14 -50 -32 3 18 -3 28 22 -10 -34 38 15 29 33 36 44 -44 -> -50 -32 -27 -17 -14 12 25 -34 -10 -3 3 18 22 28 -44 15 29 33 36 38 44

[[vk::binding(0)]] RWStructuredBuffer<int> data;

template <typename T> void swap(inout T a, inout T b) {
  T t = a;
  a = b;
  b = t;
}

void sift(RWStructuredBuffer<int> heap, uint base, uint root, uint end) {
  while (true) {
    uint child = 2 * root + 1;
    if (child >= end)
      return;
    if (child + 1 < end && heap[base + child] < heap[base + child + 1])
      child++;
    if (heap[base + root] >= heap[base + child])
      return;
    swap(heap[base + root], heap[base + child]);
    root = child;
  }
}

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
  for (int root = 2; root >= 0; root--)
    sift(data, 7 * i, root, 7);
  for (uint end = 6; end > 0; end--) {
    swap(data[7 * i], data[7 * i + end]);
    sift(data, 7 * i, 0, end);
  }
}
