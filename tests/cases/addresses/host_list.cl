// about: a linked list that the host built across two buffers
// pending: vulkan
// portable: yes
// run: sum global=1
// in: u64 1 &1+16 20 0 300 &0+16
// in: u64 0 0 4000 &0+32
// out: u64 4321 4
typedef struct Node { ulong value; global struct Node *next; } Node;
kernel void sum(global Node *head, global Node *more, global ulong *out) {
  ulong total = 0, count = 0;
  for (global Node *node = head; node; node = node->next) total += node->value, count++;
  out[0] = total, out[1] = count;
}
