// about: records of 16-bit arrays, a double and nested structs, updated in place
// run: main global=4
// inout: u32 47382693 34537913 0 1078558720 28246363 23920840 6160710 1571754093 22675475 30736951 0 1078722560 1180368 22217097 41812497 1268965729 64422412 7536705 0 1077739520 58786787 5636203 18219279 170029957 52233119 18088121 0 1079508992 54984836 56951216 45351845 1110717268 -> 47383124 34537913 0 1082354688 28246363 23920840 6160710 1571754093 48431123 30736951 0 1078427648 34668883 47186558 25755666 1268965728 64422412 7536791 0 1082184704 58786787 5636203 18219279 170029959 52233119 79233209 0 1083078656 61145957 8651444 28312391 1110717271

struct Week { uint16_t days[3]; };
struct Account { uint16_t fees[4]; double balance; Week weeks[2]; uint stamp; };

[[vk::binding(0)]] RWStructuredBuffer<Account> accounts;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  accounts[i].fees[i] += accounts[i].weeks[(i + 1) / 3].days[(i + 1) % 3];
  Account a = accounts[i];
  a.balance = a.balance * 0.5l + a.fees[0];
  if (i & 1) { Week t = a.weeks[0]; a.weeks[0] = a.weeks[1]; a.weeks[1] = t; }
  a.stamp ^= i;
  accounts[i] = a;
}
