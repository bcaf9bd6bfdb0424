// about: a resource that is only read into an unused variable, or in a branch that is never taken, takes no binding
// run: main global=2
// in: i32 1 2
// out: i32 10 20

StructuredBuffer<int> unused;
StructuredBuffer<int> source;
RWStructuredBuffer<int> never;
RWStructuredBuffer<int> result;

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int ignored = unused[id.x];
  bool verbose = false;
  if (verbose) never[0] = 1;
  result[id.x] = 10 * source[id.x];
}
