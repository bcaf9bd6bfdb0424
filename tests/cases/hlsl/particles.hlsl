// about: structs updated in place through inout parameters, in reverse order
// run: main global=4
// in: u32 1079508992 1070596096 3215982592 3222274048 1081606144 3225944064 1 4 3221225472 3187671040 1074790400 1074790400 1081606144 3224371200 1 7 1075314688 1052770304 3220176896 1077411840 1052770304 1076363264 2 6 3200253952 3218079744 3224371200 3214934016 3218079744 3200253952 1 0
// out: u32 3221225472 1073741824 3224371200 3214934016 3218079744 1044381696 0 0 1076887552 1077936128 3220176896 1077411840 1052770304 1076363264 3 5 1072693248 1077411840 1074790400 1074790400 1081606144 1068498944 0 6 1088946176 1069547520 3215982592 3222274048 1081606144 1070071808 0 3

struct Particle { float4 position; float2 velocity; uint flags; int life; };
[[vk::binding(0)]] StructuredBuffer<Particle> before;
[[vk::binding(1)]] RWStructuredBuffer<Particle> after;

void bounce(inout float height, inout float speed) {
  if (height < 0) {
    height = -height;
    speed *= -0.5f;
  }
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  after[3 - i] = before[i];
  after[3 - i].position.xy += after[3 - i].velocity;
  bounce(after[3 - i].position.y, after[3 - i].velocity.y);
  after[3 - i].flags ^= 1;
  after[3 - i].life = max(before[i].life - 1, 0);
}
