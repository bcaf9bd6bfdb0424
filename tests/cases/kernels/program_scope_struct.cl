// about: a program-scope struct with padding starts with its initializer, beside one that starts as zeros
// launcher: yes
// portable: vulkan
// clang: -cl-std=CL2.0
// run: k global=1
// out: i32 7 -2 5 1

typedef struct { char tag; int values[2]; float scale; } State;
global State state = {7, {-3, 4}, 2.5f};
global int calls;

kernel void k(global int *out) {
  state.values[get_global_id(0)]++;
  out[0] = state.tag;
  out[1] = state.values[0];
  out[2] = state.scale * 2;
  out[3] = atomic_inc(&calls) + 1;
}
