//! Reads numbers from a stream of bits.

/// A position in bytes that are read from their lowest bits up.
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Bits { bytes, position: 0 }
    }

    /// The bytes that have not been read to their end.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position / 8..).unwrap_or_default()
    }

    /// Reads a number of at most 32 bits.
    #[inline(always)]
    pub fn fixed(&mut self, width: u8) -> Option<u64> {
        let word = match self.rest().first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => self.last_word(width)?,
        };
        let value = word >> (self.position % 8) & ((1 << width) - 1);
        self.position += usize::from(width);
        Some(value)
    }

    /// The last few bytes, if they hold `width` more bits.
    #[cold]
    fn last_word(&self, width: u8) -> Option<u64> {
        let rest = self.rest();
        let word = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        (self.position % 8 + usize::from(width) <= rest.len() * 8).then_some(word)
    }

    /// Reads a number in chunks of 2 to 32 bits, the top bit of each saying that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u8) -> Option<u64> {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        loop {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)).checked_shl(shift)?;
            if chunk & more == 0 {
                return Some(value);
            }
            shift += u32::from(width) - 1;
        }
    }

    /// Goes on to the next 32-bit word, unless one starts here.
    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads bytes that are padded to whole words on both sides.
    pub fn blob(&mut self, length: u64) -> Option<&'a [u8]> {
        self.align();
        let blob = self.rest().get(..usize::try_from(length).ok()?)?;
        self.position = self.position.checked_add(blob.len().checked_mul(8)?)?;
        self.align();
        Some(blob)
    }
}
