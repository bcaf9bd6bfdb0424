; about: SPIR-V cannot declare a variable before itself
; error: refers to itself through its initializer
target triple = "spirv64-unknown-unknown"
@ring = addrspace(1) global { ptr addrspace(1) } { ptr addrspace(1) @ring }
