//! Each thread sorts the digits of its number.
#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]

use core::arch::nvptx;

#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn sort_digits(numbers: *mut u32) {
    let number = unsafe { &mut *numbers.add(nvptx::_thread_idx_x() as usize) };
    let mut digits = [1000, 100, 10, 1].map(|place| *number / place % 10);
    digits.sort_unstable();
    *number = digits.iter().fold(0, |sorted, digit| sorted * 10 + digit);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { nvptx::trap() }
}
