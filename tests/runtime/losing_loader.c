// Stands in for libvulkan.so.1, passes all on to the real one at LOADER, and loses the device at its second dispatch.
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

enum { VK_ERROR_DEVICE_LOST = -4 };
typedef void *Lookup(void *, const char *);

static Lookup *device_lookup;
static void (*dispatch)(void *, uint32_t, uint32_t, uint32_t);
static int (*submit)(void *, uint32_t, const void *, uint64_t);
static int dispatches;

static void count_dispatch(void *commands, uint32_t x, uint32_t y, uint32_t z) {
  dispatches++;
  dispatch(commands, x, y, z);
}

// Only once, so that it is the runtime that must remember.
static int lose(void *queue, uint32_t count, const void *submits, uint64_t fence) {
  return dispatches == 2 && dispatches++ ? VK_ERROR_DEVICE_LOST : submit(queue, count, submits, fence);
}

static void *look_up(void *device, const char *name) {
  void *real = device_lookup(device, name);
  if (!strcmp(name, "vkCmdDispatch")) return dispatch = real, count_dispatch;
  if (!strcmp(name, "vkQueueSubmit")) return submit = real, lose;
  return real;
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
  void *real = ((Lookup *)dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr"))(instance, name);
  return strcmp(name, "vkGetDeviceProcAddr") ? real : (device_lookup = real, look_up);
}
