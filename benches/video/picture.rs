//! Compares Y4M streams.

/// What follows a Y4M header.
pub fn body(y4m: &[u8]) -> &[u8] {
    y4m.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default()
}

/// The luma samples of a 4:2:0 Y4M stream. Chroma would mostly show how each program resamples it.
pub fn luma(y4m: &[u8], frames: u32) -> Vec<u8> {
    let frames = body(y4m).chunks((body(y4m).len() / frames as usize).max(1));
    let planes = frames.filter_map(|frame| frame.strip_prefix(b"FRAME\n"));
    planes.flat_map(|planes| &planes[..planes.len() / 3 * 2]).copied().collect()
}

/// It is 0 if the two differ in length.
pub fn psnr(a: &[u8], b: &[u8]) -> f64 {
    let error: u64 = a.iter().zip(b).map(|(&a, &b)| u64::from(a.abs_diff(b)).pow(2)).sum();
    if a.len() == b.len() { 10.0 * (255.0 * 255.0 * a.len() as f64 / error as f64).log10() } else { 0.0 }
}
