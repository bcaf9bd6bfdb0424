//! Pipes, blocks and address spaces, which clang does not declare in its header.

use crate::{clang, support};

const SOURCE: &str = "kernel void k(global int *out, read_only pipe int source, write_only pipe float4 sink) {
    int number;
    float4 packet = 1;
    read_pipe(source, &number);
    write_pipe(sink, &packet);
    reserve_id_t id = reserve_read_pipe(source, 2);
    read_pipe(source, id, 1, &number);
    commit_read_pipe(source, id);
    id = work_group_reserve_write_pipe(sink, 3);
    write_pipe(sink, id, 0, &packet);
    sub_group_commit_write_pipe(sink, id);
    out[0] = get_pipe_num_packets(source) + get_pipe_max_packets(sink);

    int *anywhere = out;
    out[1] = *to_global(anywhere) + *to_local(anywhere) + *to_private(anywhere);

    size_t sizes[2] = {8, 4};
    ndrange_t range = ndrange_2D(sizes);
    clk_event_t awaited = create_user_event(), made;
    queue_t queue = get_default_queue();
    void (^block)(void) = ^{ out[2] = number; };
    block();
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, block);
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, 1, &awaited, &made, block);
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, ^(local void *a, local void *b) { out[3] = 1; }, 4u, 8u);
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(3), 0, 0, 0, ^(local void *a) {}, 4u);
    out[4] = get_kernel_work_group_size(block) + get_kernel_preferred_work_group_size_multiple(block)
        + get_kernel_max_sub_group_size_for_ndrange(range, block) + get_kernel_sub_group_count_for_ndrange(range, block);
}";

const INSTRUCTIONS: &str = "ReadPipe WritePipe ReserveReadPipePackets ReservedReadPipe CommitReadPipe \
    GroupReserveWritePipePackets ReservedWritePipe GroupCommitWritePipe GetNumPipePackets GetMaxPipePackets \
    GenericCastToPtrExplicit BuildNDRange CreateUserEvent GetDefaultQueue EnqueueKernel GetKernelWorkGroupSize \
    GetKernelPreferredWorkGroupSizeMultiple GetKernelNDrangeMaxSubGroupSize GetKernelNDrangeSubGroupCount";

#[test]
#[ignore = "needs clang-22 and SPIRV-Tools"]
fn pipes_and_blocks_need_no_extension() {
    for level in ["-O0", "-O2"] {
        let module = support::compile(clang(SOURCE, &["-cl-std=CL2.0", "-S", "-emit-llvm", level]), &[]).unwrap();
        support::validate(&module, None).unwrap();
        let text = support::disassemble(&module).unwrap();
        assert!(!text.contains("\" Import") && !text.contains("OpExtension"), "{text}");
        for name in INSTRUCTIONS.split(' ') {
            assert!(text.contains(&format!("Op{name} ")), "{level} has no Op{name}");
        }
        // After `%id = OpEnqueueKernel %type` come ten operands, and then one size for each local argument.
        let enqueues = text.lines().filter(|line| line.contains("OpEnqueueKernel"));
        let local_sizes: Vec<usize> = enqueues.map(|line| line.split(' ').count() - 14).take(4).collect();
        assert_eq!(local_sizes, [0, 0, 2, 1], "{level}");
    }
}
