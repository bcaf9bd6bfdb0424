// about: a stable sort of mixed-width structs between two rows of groupshared memory
// run: main global=16
// in: u16 13 10 14 14 11 9 7 5 7 2 9 15 10 14 9 2
// in: u64 9443493973184843536 13966785042261406932 17215796697752958293 15095954672103411799 12825935695043510850 8415503028500634845 1199037988655718682 12940243841829388815 15161836149580074803 13219449544881422511 12334465609073234568 17351903399058517767 9107028356925881720 14171397293061469947 13620400289077817551 9158932120814846640
// out: u64 13219449544881422509 9158932120814846642 12940243841829388810 1199037988655718685 15161836149580074804 8415503028500634836 12334465609073234561 13620400289077817542 13966785042261406942 9107028356925881714 12825935695043510857 9443493973184843549 17215796697752958299 15095954672103411801 14171397293061469941 17351903399058517768

[[vk::binding(0)]] StructuredBuffer<uint16_t> keys;
[[vk::binding(1)]] StructuredBuffer<uint64_t> loads;
[[vk::binding(2)]] RWStructuredBuffer<uint64_t> sorted;

struct Item { uint16_t key; uint64_t load; bool live; };
groupshared uint16_t keyRows[2][16];
groupshared uint64_t loadRows[2][16];
groupshared bool liveRows[2][16];
void put(uint r, uint at, Item v) { keyRows[r][at] = v.key; loadRows[r][at] = v.load; liveRows[r][at] = v.live; }
Item get(uint r, uint at) { Item v = {keyRows[r][at], loadRows[r][at], liveRows[r][at]}; return v; }

[numthreads(16, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Item own = {keys[i], loads[i], true};
  put(0, i, own);
  [loop] for (uint bit = 0; bit < 4; bit++) {
    GroupMemoryBarrierWithGroupSync();
    own = get(bit & 1, i);
    uint side = (own.key >> bit) & 1, place = 0;
    [loop] for (uint j = 0; j < 16; j++) {
      uint other = (get(bit & 1, j).key >> bit) & 1;
      if (other < side || (other == side && j < i)) place++;
    }
    put(~bit & 1, place, own);
  }
  GroupMemoryBarrierWithGroupSync();
  sorted[i] = get(0, i).live ? get(0, i).load ^ get(0, i).key : 0;
}
