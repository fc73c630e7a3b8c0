//! Saves that no world wrote.

/// Replaces the checksum, as the format has it: SplitMix64 over four lanes of words, and then the rest.
pub fn reseal(save: &mut [u8]) {
    let fold = |hash: u64, word: u64| {
        let x = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ (x >> 31)
    };
    let (bytes, sum) = save.split_last_chunk_mut().unwrap();
    let (blocks, rest) = bytes.split_at(bytes.len() / 32 * 32);
    let words = blocks.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    let lanes = (0..4).map(|lane| words.clone().skip(lane).step_by(4).fold(lane as u64, fold));
    *sum = lanes.chain(rest.iter().map(|&byte| byte.into())).fold(bytes.len() as u64, fold).to_le_bytes();
}
