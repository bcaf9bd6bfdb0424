// What a reader leaves in the place of code or data that SPIR-V has no way to express.
include "spvisel.td"

def G_UNSUPPORTED : GenericOp<Given<Any>, (ins Text:$why), [Pure],
                              "In a body or as an initializer: an error, unless nothing reaches it.">;
