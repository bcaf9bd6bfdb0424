/* Uses the whole header, as a front end in C would. */
#include <stdio.h>
#include <string.h>

#include "spvisel.h"

static int failures;

#define CHECK(condition) \
  ((condition) ? (void)0 : (void)(failures++, fprintf(stderr, "line %d: %s\n", __LINE__, #condition)))

static const char MIR[] = "spvisel-mir 1\n"
                          "func @twice(%p: ptr(CrossWorkgroup)) entry(Kernel) {\n"
                          "  %x: i32 = G_LOAD %p, 4\n"
                          "  %y = G_ADD %x, %x\n"
                          "  G_STORE %p, %y, 4\n"
                          "  G_RET\n"
                          "}\n";

static const char IR[] = "target triple = \"spirv64\"\n"
                         "define spir_kernel void @empty() {\n"
                         "  ret void\n"
                         "}\n";

static spvisel_result *compile_with(const char *option, const char *value, const char *input) {
  spvisel_option options[] = {{"verify", "true"}, {option, value}};
  spvisel_compiler *compiler = spvisel_compiler_new(options, 2);
  spvisel_result *result = spvisel_compile(compiler, "in.mir", input, strlen(input));
  spvisel_compiler_free(compiler);
  return result;
}

static int holds(const char *text, const char *part) { return text && strstr(text, part); }

static void compiles_llvm_ir_with_the_defaults(void) {
  spvisel_result *result = spvisel_compile(NULL, NULL, IR, strlen(IR));
  CHECK(spvisel_result_status(result) == SPVISEL_OK);
  CHECK(spvisel_result_word_count(result) > 5 && spvisel_result_words(result)[0] == 0x07230203);
  CHECK(holds(spvisel_result_text(result), "OpEntryPoint Kernel"));
  CHECK(!spvisel_result_diagnostic(result) && !spvisel_result_message(result));
  spvisel_result_free(result);
}

static void reads_its_own_output(void) {
  spvisel_result *first = spvisel_compile(NULL, NULL, IR, strlen(IR));
  spvisel_result *second = spvisel_compile(NULL, NULL, spvisel_result_words(first), 4 * spvisel_result_word_count(first));
  CHECK(holds(spvisel_result_text(second), "OpEntryPoint Kernel"));
  spvisel_result_free(first);
  spvisel_result_free(second);
}

static void links_a_library(void) {
  const char *kernel = "declare void @f()\ndefine spir_kernel void @k() {\n  call void @f()\n  ret void\n}\n";
  const char *library = "define void @f() {\n  ret void\n}\n";
  spvisel_input inputs[] = {
      {"k.ll", kernel, strlen(kernel)}, {"a.ll", library, strlen(library)}, {"b.ll", library, strlen(library)}};
  spvisel_result *result = spvisel_compile_linked(NULL, inputs, 2);
  CHECK(spvisel_result_status(result) == SPVISEL_OK && !holds(spvisel_result_text(result), "Import"));
  spvisel_result_free(result);
  result = spvisel_compile_linked(NULL, inputs, 3);
  CHECK(holds(spvisel_result_diagnostic(result), "b.ll:1") && holds(spvisel_result_message(result), "a.ll:1"));
  spvisel_result_free(result);
  result = spvisel_compile_linked(NULL, NULL, 0);
  CHECK(spvisel_result_status(result) == SPVISEL_USAGE);
  spvisel_result_free(result);
}

static void compiles_mir_for_vulkan(void) {
  spvisel_result *result = compile_with("target-env", "vulkan1.3", MIR);
  CHECK(holds(spvisel_result_text(result), "OpEntryPoint GLCompute"));
  CHECK(holds(spvisel_result_reflection(result), "\"twice\""));
  spvisel_result_free(result);
}

static void says_where_the_input_is_wrong(void) {
  spvisel_result *result = compile_with("optimize", "false", "spvisel-mir 1\nfunc @f() {\n  G_RET %gone\n}");
  CHECK(spvisel_result_status(result) == SPVISEL_MALFORMED);
  CHECK(spvisel_result_line(result) == 3 && spvisel_result_column(result) == 9);
  CHECK(holds(spvisel_result_diagnostic(result), "in.mir:3:9: `%gone` is not defined"));
  CHECK(holds(spvisel_result_message(result), "not defined") && !holds(spvisel_result_message(result), "in.mir"));
  CHECK(!spvisel_result_words(result) && !spvisel_result_word_count(result) && !spvisel_result_text(result));
  spvisel_result_free(result);
}

static void refuses(spvisel_result *result, spvisel_status status, const char *cause) {
  CHECK(spvisel_result_status(result) == status);
  CHECK(holds(spvisel_result_diagnostic(result), cause));
  spvisel_result_free(result);
}

int main(void) {
  CHECK(holds(spvisel_version(), "."));
  compiles_llvm_ir_with_the_defaults();
  reads_its_own_output();
  links_a_library();
  compiles_mir_for_vulkan();
  says_where_the_input_is_wrong();
  refuses(compile_with("target", "vulkan1.3", MIR), SPVISEL_USAGE, "no option `target`");
  refuses(compile_with("target-env", "metal", MIR), SPVISEL_USAGE, "metal");
  refuses(compile_with("target-env", "opencl3.0", "spvisel-mir 1 func @f() entry(Vertex) { G_RET }"), SPVISEL_UNSUPPORTED,
          "`{\"target-env\", \"vulkan1.3\"}` can");
  refuses(compile_with("optimize", "2", MIR), SPVISEL_USAGE, "`true` or `false`");
  refuses(compile_with("triple", NULL, MIR), SPVISEL_USAGE, "NULL");
  refuses(compile_with("rules", "def : Nothing;", MIR), SPVISEL_MALFORMED, "rules.td:1:");
  refuses(compile_with("auxdata", "false", "spvisel-mir 1 type $t = i99999"), SPVISEL_LIMIT, "limit");
  refuses(compile_with("auxdata", "false", "spvisel-mir 99"), SPVISEL_UNSUPPORTED, "version 99");
  refuses(spvisel_compile(NULL, "k.ll", NULL, 8), SPVISEL_USAGE, "NULL");
  CHECK(spvisel_result_status(NULL) == SPVISEL_USAGE && !spvisel_result_words(NULL));
  spvisel_result_free(NULL);
  spvisel_compiler_free(NULL);
  return failures != 0;
}
