// about: of buffers that are copied into a local array, one that is never taken out has no binding
// run: main global=2
// in: i32 1 2
// out: i32 2 3

RWStructuredBuffer<int> source;
RWStructuredBuffer<int> spare;
RWStructuredBuffer<int> result;

void step_up(RWStructuredBuffer<int> all[3], uint i) { all[2][i] = all[0][i] + 1; }

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  RWStructuredBuffer<int> all[3];
  all[0] = source;
  all[1] = spare;
  all[2] = result;
  step_up(all, id.x);
}
