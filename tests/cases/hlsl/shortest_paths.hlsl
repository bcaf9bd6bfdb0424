// about: Dijkstra's algorithm over a private array of structs, with a texel buffer of edges
// driver: yes
// run: main global=3
// in: u32 0 1 4 0 0 2 1 0 2 1 2 0 1 3 5 0 2 3 8 0 3 4 3 0 4 0 1 0
// out: u32 0 3 1 8 11 999 9 0 10 5 8 999 11 2 0 7 10 999

struct Vertex { uint distance; bool done; };
[[vk::binding(0)]] RWBuffer<uint4> edges;
[[vk::binding(1)]] RWStructuredBuffer<uint> distances;

[numthreads(3, 1, 1)]
void main(uint source : SV_GroupIndex) {
  Vertex vertices[6];
  for (uint v = 0; v < 6; v++) {
    vertices[v].distance = v == source ? 0 : 999;
    vertices[v].done = false;
  }
  uint count;
  edges.GetDimensions(count);
  for (;;) {
    int nearest = -1;
    for (uint v = 0; v < 6; v++)
      if (!vertices[v].done && vertices[v].distance < (nearest < 0 ? 999 : vertices[nearest].distance))
        nearest = v;
    if (nearest < 0)
      break;
    vertices[nearest].done = true;
    for (uint e = 0; e < count; e++) {
      uint3 edge = edges[e].xyz;
      if (edge.x == uint(nearest))
        vertices[edge.y].distance = min(vertices[edge.y].distance, vertices[nearest].distance + edge.z);
    }
  }
  for (uint v = 0; v < 6; v++)
    distances[6 * source + v] = vertices[v].distance;
}
