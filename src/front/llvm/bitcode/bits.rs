//! Reads numbers from a stream of bits.

/// How one number is written. All three kinds are read by the same arithmetic, so that none costs a branch.
#[derive(Clone, Copy)]
pub(super) struct Number {
    /// What is added to the bits.
    pub base: u64,
    /// The bits of a chunk that hold the value.
    mask: u32,
    /// The bit of a chunk that says that another follows, or 0.
    more: u32,
    /// Of a chunk, at most 32.
    pub width: u8,
}

impl Number {
    pub const fn literal(base: u64) -> Self {
        Number { base, mask: 0, more: 0, width: 0 }
    }

    pub const fn fixed(width: u8) -> Self {
        Number { base: 0, mask: ((1u64 << width) - 1) as u32, more: 0, width }
    }

    /// In chunks of at least 2 bits.
    pub const fn variable(width: u8) -> Self {
        Number { base: 0, mask: (1 << (width - 1)) - 1, more: 1 << (width - 1), width }
    }
}

/// A position in bytes that are read from their lowest bits up. Past their end come zeros, so that one test of
/// [`Bits::left`] can follow many reads.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
}

/// How many bits of [`Bits::window`] can be relied on.
const WINDOW: u32 = 57;

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Bits { bytes, position: 0 }
    }

    /// The bytes that have not been read to their end.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get((self.position / 8) as usize..).unwrap_or_default()
    }

    /// How many bits are still to be read, unless too many have been.
    #[inline(always)]
    pub fn left(&self) -> Option<u64> {
        (self.bytes.len() as u64 * 8).checked_sub(self.position)
    }

    #[inline(always)]
    fn window(&self) -> u64 {
        let start = (self.position / 8) as usize;
        let bytes = self.bytes.get(start..start + 8).and_then(|bytes| bytes.first_chunk());
        bytes.map_or_else(|| last_word(self.rest()), |&all| u64::from_le_bytes(all)) >> (self.position % 8)
    }

    /// Reads a number of at most 32 bits.
    #[inline(always)]
    pub fn fixed(&mut self, width: u8) -> u64 {
        let value = self.window() & ((1 << width) - 1);
        self.position += u64::from(width);
        value
    }

    /// Reads a number in chunks. Fails if it has more than 64 bits.
    #[inline(always)]
    pub fn variable(&mut self, width: u8) -> Option<u64> {
        self.number(Number::variable(width))
    }

    #[inline(always)]
    pub fn number(&mut self, Number { base, mask, more, width }: Number) -> Option<u64> {
        let window = self.window();
        let mask = u64::from(mask);
        let more = u64::from(more);
        // One chunk or two is a toss-up, so that is decided without a branch.
        let has_second = u32::from(window & more != 0);
        let second = (window >> width) * u64::from(has_second);
        let length = u32::from(width) << has_second;
        if second & more != 0 || length > WINDOW {
            let (value, position) = self.long_number(width)?;
            self.position = position;
            return Some(value);
        }
        self.position += u64::from(length);
        Some(base + (window & mask) + (((second & mask) << width) >> 1))
    }

    /// A number in any number of chunks, and the position after it.
    #[inline(never)]
    fn long_number(mut self, width: u8) -> Option<(u64, u64)> {
        let more = 1 << (width - 1);
        let mut value = 0;
        let mut shift = 0;
        loop {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)).checked_shl(shift)?;
            if chunk & more == 0 {
                return Some((value, self.position));
            }
            shift += u32::from(width) - 1;
        }
    }

    /// Lets `read` take numbers in chunks of 6 bits, as all are in a record with no abbreviation.
    #[inline(always)]
    pub fn plain_numbers<T>(&mut self, read: impl FnOnce(&mut Plain<'a>) -> T) -> T {
        let mut plain = Plain { bits: *self, digits: 0, ends: 0, taken: 0 };
        let result = read(&mut plain);
        self.position = plain.position();
        result
    }

    /// Goes on to the next 32-bit word, unless one starts here.
    #[inline(always)]
    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads bytes that are padded to whole words on both sides.
    #[inline(always)]
    pub fn blob(&mut self, length: u64) -> Option<&'a [u8]> {
        self.align();
        let blob = self.rest().get(..usize::try_from(length).ok()?)?;
        self.position += 8 * length;
        self.align();
        Some(blob)
    }
}

/// Reads numbers in chunks of 6 bits from a window of eight chunks, so that their lengths cost no branch.
pub(super) struct Plain<'a> {
    /// At the start of the window.
    bits: Bits<'a>,
    /// The five low bits of each chunk, side by side.
    digits: u64,
    /// The top bit of each chunk that ends a number which has not been taken.
    ends: u64,
    /// How many bits of `digits` have been taken.
    taken: u32,
}

/// By the top bit of a chunk: a mask of the digits up to its end, and how many bits those are.
static DIGITS_THROUGH: [(u64, u32); 64] = {
    let mut table = [(0, 0); 64];
    let mut chunks = 1;
    while chunks <= 8 {
        table[6 * chunks - 1] = ((1 << (5 * chunks)) - 1, 5 * chunks as u32);
        chunks += 1;
    }
    table
};

impl Plain<'_> {
    /// Fails if it has more than 64 bits.
    #[inline(always)]
    pub fn number(&mut self) -> Option<u64> {
        if self.ends == 0 {
            self.bits.position = self.position();
            self.taken = 0;
            let window = self.bits.window();
            self.ends = !window & 0x820_820_820_820;
            if self.ends == 0 {
                let (number, position) = self.bits.long_number(6)?;
                self.bits.position = position;
                return Some(number);
            }
            let pairs = window & 0x01f_01f_01f_01f | window >> 1 & 0x3e0_3e0_3e0_3e0;
            let fours = pairs & 0x0003ff_0003ff | pairs >> 2 & 0x0ffc00_0ffc00;
            self.digits = fours & 0xfffff | fours >> 24 << 20;
        }
        let (mask, end) = DIGITS_THROUGH[self.ends.trailing_zeros() as usize % 64];
        self.ends &= self.ends - 1;
        Some((self.digits & mask) >> std::mem::replace(&mut self.taken, end))
    }

    #[inline(always)]
    fn position(&self) -> u64 {
        self.bits.position + u64::from(self.taken + self.taken / 5)
    }

    /// No fewer than the bits that are still to be read.
    #[inline(always)]
    pub fn most_left(&self) -> Option<u64> {
        self.bits.left()
    }
}

/// The last few bytes as a word.
#[cold]
fn last_word(rest: &[u8]) -> u64 {
    rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_numbers_are_those_of_six_bit_chunks() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            // Full bytes make long numbers.
            let bytes: Vec<u8> = (0..40).map(|_| if random.bool() { 0xff } else { random.u8(..) }).collect();
            let mut ours = Bits { bytes: &bytes, position: random.u64(..8) };
            let mut theirs = ours;
            let count = random.usize(..30);
            let numbers: Option<Vec<_>> = ours.plain_numbers(|plain| (0..count).map(|_| plain.number()).collect());
            assert_eq!(numbers, (0..count).map(|_| theirs.variable(6)).collect());
            assert!(numbers.is_none() || ours.position == theirs.position);
        }
    }
}
