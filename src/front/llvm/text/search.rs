//! Searches that look at sixteen bytes at once. `memchr` takes longer to start than these take to end.

use wide::u8x16;

pub(super) const CHUNK: usize = 16;

/// A bit for each byte of `chunk` that is one of `bytes`.
#[inline(always)]
pub(super) fn positions<const N: usize>(chunk: u8x16, bytes: [u8; N]) -> u32 {
    bytes.iter().fold(u8x16::splat(0), |found, &byte| found | chunk.simd_eq(u8x16::splat(byte))).to_bitmask()
}

/// Where the first of `bytes` is in `text`, when that is likely to be soon.
#[inline]
pub(super) fn position<const N: usize>(text: &[u8], bytes: [u8; N]) -> Option<usize> {
    let (chunks, rest) = text.as_chunks();
    for (index, &chunk) in chunks.iter().enumerate() {
        let found = positions(u8x16::from_array(chunk), bytes);
        if found != 0 {
            return Some(index * CHUNK + found.trailing_zeros() as usize);
        }
    }
    rest.iter().position(|byte| bytes.contains(byte)).map(|index| chunks.len() * CHUNK + index)
}

/// The bytes of `chunk` up to and with the one at `last`, and then zeros.
#[inline(always)]
pub(super) fn bytes_through(chunk: u8x16, last: usize) -> u8x16 {
    static MASKS: [[u8; CHUNK]; 2] = [[0xff; CHUNK], [0; CHUNK]];
    let mask = MASKS.as_flattened()[CHUNK - 1 - last % CHUNK..].first_chunk();
    chunk & u8x16::from_array(mask.copied().unwrap_or_default())
}

/// What is left of `text` from the first byte on that could end a line or a definition's header, start another
/// definition or open a comment. `None` if that is in a string, or close to the end.
pub(super) fn from_next_landmark(text: &[u8]) -> Option<&[u8]> {
    let mut quotes = 0u32;
    for (index, &chunk) in text.as_chunks().0.iter().enumerate() {
        let chunk = u8x16::from_array(chunk);
        let stops = positions(chunk, *b"\n=@{;/");
        quotes ^= positions(chunk, *b"\"") & (stops ^ stops.wrapping_sub(1));
        if stops != 0 {
            let is_in_string = quotes.count_ones() % 2 == 1;
            return text.get(index * CHUNK + stops.trailing_zeros() as usize..).filter(|_| !is_in_string);
        }
    }
    None
}
