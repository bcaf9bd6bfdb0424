//! Each thread finds what its number has in common with `other`.
const std = @import("std");

export fn divisors(numbers: [*]addrspace(.global) u32, other: u32) callconv(.nvptx_kernel) void {
    const index = @workItemId(0);
    numbers[index] = std.math.gcd(numbers[index], other);
}
