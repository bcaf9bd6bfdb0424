// Control flow, calls and hints.
include "select/classes.td"

def : Rename<G_PHI, OpPhi>;
def : Select<(G_PHI (Is Either<[Image, Sampler, SampledImage]>), Rest),
             (Refuse "SPIR-V cannot choose among sampled images, images or samplers")>;
def : Rename<G_BR, OpBranch>;
def : Rename<G_BRCOND, OpBranchConditional>;
// SPIR-V 1.6 wants two different targets.
def select_one_target : Select<(G_BRCOND $condition, $target, $target), (OpBranch $target)> { let Priority = 1; }
def : Select<(G_SWITCH NonBoolInt:$value, Rest:$targets), (OpSwitch $value, $targets)>;
def : Select<(G_RET), (OpReturn)>;
def : Select<(G_RET $value), (OpReturnValue $value)>;
def : Rename<G_UNREACHABLE, OpUnreachable>;

def : Rename<G_CALL, OpFunctionCall>;
def : Rename<G_CALL_INDIRECT, OpFunctionPointerCallINTEL, [Allowed<"SPV_INTEL_function_pointers">]>;
def : Select<(G_CALL_INDIRECT Rest), (Refuse "an indirect call needs `Options::extensions(\"+SPV_INTEL_function_pointers\")`")>;

defvar ExpectAssume = Allowed<"SPV_KHR_expect_assume">;
def : Rename<G_ASSUME, OpAssumeTrueKHR, [ExpectAssume]>;
def : Select<(G_EXPECT $value, $likely), (OpExpectKHR $value, $likely), [ExpectAssume]>;
def : Select<(G_EXPECT $value, $likely), (Let $value)>;

// Only a whole variable has a lifetime.
def : Select<(G_LIFETIME_START (G_ALLOCA:$variable $type, $align)), (OpLifetimeStart $variable, (Lit 0)), [OpenCL]>;
def : Select<(G_LIFETIME_END (G_ALLOCA:$variable $type, $align)), (OpLifetimeStop $variable, (Lit 0)), [OpenCL]>;
// An end that has lost its start would leave its variable dead in the next round of a loop.
def : Select<(G_LIFETIME_START $part), (EraseLifetimes)>;

def : Rename<G_DEBUG_VALUE, DebugValue>;
// DebugDeclare takes nothing but a variable or a parameter.
def : Select<(G_DEBUG_DECLARE $name, (G_ALLOCA:$variable $type, $align), $how), (DebugDeclare $name, $variable, $how)>;
def : Select<(G_DEBUG_DECLARE $name, (G_PARAM:$variable), $how), (DebugDeclare $name, $variable, $how)>;

// The pass `traps` leaves no G_TRAP, but MIR that 0.1.0 wrote after `legalize` may hold one.
foreach hint = [G_ASSUME, G_LIFETIME_END, G_LOOP_HINT, G_BRANCH_HINT, G_DEBUG_DECLARE, G_TRAP,
                G_CONVERGENCE_ENTRY, G_CONVERGENCE_ANCHOR, G_CONVERGENCE_LOOP, G_CONVERGED] in
  def : Select<(hint Rest), (Erase)>;
