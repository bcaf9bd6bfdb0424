// Each thread finds the median of its three values.
#include <gpuintrin.h>

template <class T> static T median(T a, T b, T c) {
  auto least = [](T x, T y) { return x < y ? x : y; };
  auto most = [](T x, T y) { return x < y ? y : x; };
  return most(least(a, b), least(most(a, b), c));
}

extern "C" __gpu_kernel void medians(const int *rows, int *out) {
  const int *row = rows + 3 * __gpu_thread_id_x();
  out[__gpu_thread_id_x()] = median(row[0], row[1], row[2]);
}
