/* spvisel: compiles LLVM IR, LLVM bitcode, SPIR-V or MIR text to SPIR-V. See docs/c-api.md. */
#ifndef SPVISEL_H
#define SPVISEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Options and rules. Any number of threads may compile with one at the same time. */
typedef struct spvisel_compiler spvisel_compiler;

/* A module, or why there is none. It owns all that the functions below return for it. */
typedef struct spvisel_result spvisel_result;

/* Both strings are UTF-8. docs/c-api.md lists the names. */
typedef struct spvisel_option {
  const char *name;
  const char *value;
} spvisel_option;

/* `size` bytes, whose contents tell their format. Diagnostics call them `name`, which may be NULL. */
typedef struct spvisel_input {
  const char *name;
  const void *bytes;
  size_t size;
} spvisel_input;

/* Later versions may add more. */
typedef int32_t spvisel_status;
enum {
  SPVISEL_OK = 0,
  SPVISEL_MALFORMED = 1,   /* the input breaks the rules of its own language */
  SPVISEL_UNSUPPORTED = 2, /* the target cannot express the input */
  SPVISEL_LIMIT = 3,       /* the input is past a stated limit */
  SPVISEL_USAGE = 4,       /* an option or an argument is wrong */
  SPVISEL_INTERNAL = 5     /* a bug in spvisel */
};

/* Such as "0.1.0". */
const char *spvisel_version(void);

/* Never returns NULL. If an option is wrong, each spvisel_compile with this compiler says so. */
spvisel_compiler *spvisel_compiler_new(const spvisel_option *options, size_t count);

/* Takes NULL too. Results outlive their compiler. */
void spvisel_compiler_free(spvisel_compiler *compiler);

/* Compiles `size` bytes, whose contents tell their format. Diagnostics call them `name`.
 * `compiler` may be NULL for the default options, and `name` too. Never returns NULL. */
spvisel_result *spvisel_compile(const spvisel_compiler *compiler, const char *name, const void *input, size_t size);

/* Compiles the first of `count` inputs, with the definitions that it uses and the others have. Never returns NULL. */
spvisel_result *spvisel_compile_linked(const spvisel_compiler *compiler, const spvisel_input *inputs, size_t count);

spvisel_status spvisel_result_status(const spvisel_result *result);

/* After success: the module, and the number of its words. Else NULL and 0. */
const uint32_t *spvisel_result_words(const spvisel_result *result);
size_t spvisel_result_word_count(const spvisel_result *result);

/* After success: the module as assembly, and its reflection as JSON. Else NULL. */
const char *spvisel_result_text(const spvisel_result *result);
const char *spvisel_result_reflection(const spvisel_result *result);

/* After a failure: "name:line:column: what is wrong", and the last part alone. Else NULL. */
const char *spvisel_result_diagnostic(const spvisel_result *result);
const char *spvisel_result_message(const spvisel_result *result);

/* Where the failure is, counted from 1. 0 if no one place is to blame. */
uint32_t spvisel_result_line(const spvisel_result *result);
uint32_t spvisel_result_column(const spvisel_result *result);

/* Takes NULL too. */
void spvisel_result_free(spvisel_result *result);

#ifdef __cplusplus
}
#endif

#endif
