//! The scenes by themselves.

use crate::studio::{KINDS, Studio, at, on_gpu};

#[test]
fn a_scene_is_a_pure_function_of_time_that_moves_from_the_start() {
    on_gpu(|gpu| {
        for (kind, samples) in KINDS.into_iter().flat_map(|kind| [(kind, 1), (kind, 4)]) {
            let mut studio = Studio::new(gpu, kind, [97, 55], samples, &[]);
            for time in [0.0, 1.0 / 60.0, 7.3, 0.0] {
                studio.step(Some(at(time)));
            }
            let frames = studio.results();
            assert!(frames[0] == frames[3], "{kind} depends on what came before");
            assert!(frames[0] != frames[1], "{kind} stands still at the start");
            assert!(frames[0].iter().all(|pixel| pixel[3] == 255), "{kind} has holes");
        }
    });
}
