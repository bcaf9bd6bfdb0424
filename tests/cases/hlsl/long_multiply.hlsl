// about: 128-bit products through a template struct that is passed and returned by value
// run: main global=4
// in: u32 4294967295 4294967295 4294967295 4294967295 991070207 356416554 649821629 2828307593 51810462 783156687 1210883260 625675342 2296050689 3177351297 2402053832 1709696035
// in: u32 4294967295 4294967295 4294967295 4294967295 1892478001 472138489 2580103945 439717024 2434317078 2304759731 4075703877 2635981472 1615892810 2724768391 4103703932 2586769423
// out: u32 1 0 0 0 4294967294 4294967295 4294967295 4294967295 1394547663 1457382869 594225060 2211671112 3990924985 715008517 88880962 289560994 3429095316 1111005580 1366893201 637866765 3082235039 405842607 441056928 384000272 869210442 494996073 3644440911 429570160 1842305452 2890116540 1635478212 1029714343

template <int N> struct Big { uint limb[N]; };

[[vk::binding(0)]] StructuredBuffer<Big<4>> left;
[[vk::binding(1)]] StructuredBuffer<Big<4>> right;
[[vk::binding(2)]] RWStructuredBuffer<Big<8>> products;

Big<8> times(Big<4> a, Big<4> b) {
  Big<8> r = (Big<8>)0;
  [loop] for (int x = 0; x < 4; x++) {
    uint64_t carry = 0;
    for (int y = 0; y < 4; y++) {
      carry += (uint64_t)a.limb[x] * b.limb[y] + r.limb[x + y];
      r.limb[x + y] = (uint)carry;
      carry >>= 32;
    }
    r.limb[x + 4] = (uint)carry;
  }
  return r;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  products[i] = times(left[i], right[i]);
}
