// about: constant tables, an enum and a switch that the optimizer turns into a table
// run: main global=5
// in: u32 1999 12 31 0 2000 3 1 0 1900 3 1 0 2024 2 29 0 2023 7 4 0
// out: u32 365 6 61 9 60 7 60 7 185 8

enum Day { Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday };
static const uint lengths[2][12] = {{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31},
                                    {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}};
[[vk::binding(0)]] StructuredBuffer<uint4> dates;
[[vk::binding(1)]] RWStructuredBuffer<uint2> results;

uint hours(Day day) {
  switch (day) {
  case Monday:
  case Tuesday: return 8;
  case Wednesday: return 9;
  case Thursday: return 7;
  case Friday: return 6;
  default: return 0;
  }
}

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
  uint4 d = dates[group.x];
  bool leap = d.x % 4 == 0 && (d.x % 100 != 0 || d.x % 400 == 0);
  uint day = d.z, y = d.x - 1;
  for (uint m = 1; m < d.y; m++)
    day += lengths[leap][m - 1];
  results[group.x] = uint2(day, hours((Day)((y + y / 4 - y / 100 + y / 400 + day) % 7)));
}
