//! `computelab bench`: each demo's whole frame, then the kernels that it adds.

use std::rc::Rc;

use glam::UVec2;
use serde_json::json;

use crate::Result;
use crate::gl::Gpu;
use crate::lab::{Bench, BenchRow, DemoInfo, Launch, Params, Player, Work};

/// Times one demo and adds its rows to `bench`. The frame size defaults to 1920x1080, or to 640x480
/// on a software renderer.
pub(crate) fn measure(
    gpu: &Gpu,
    demo: &DemoInfo,
    settings: &[(String, String)],
    size: Option<UVec2>,
    bench: &mut Bench,
) -> Result<()> {
    let params = Params::new((demo.params)(), settings)?;
    let usual = if gpu.is_software() { Launch::DEFAULT_SIZE } else { UVec2::new(1920, 1080) };
    let size = size.unwrap_or(usual);
    let name = format!("whole frame {}x{}", size.x, size.y);
    if bench.wants(&name) {
        let launch =
            Launch { settings: settings.to_vec(), size: Some(size), ..Launch::new(Rc::new(*demo)) };
        whole_frame(gpu, &launch, &name, bench)?;
    }
    (demo.bench)(gpu, &params, bench)
}

fn whole_frame(gpu: &Gpu, launch: &Launch, name: &str, bench: &mut Bench) -> Result<()> {
    let mut player = Player::start(gpu, launch)?;
    let frame = |player: &mut Player| player.step().and_then(|()| player.draw());
    frame(&mut player)?;
    let checks = player.verify()?;
    let row =
        bench.time(name, &checks, Work { amount: 1.0, unit: "frames" }, || frame(&mut player))?;
    row.note_passes(gpu, || frame(&mut player))
}

/// One line of the table, whose longest name is `width` long.
pub(crate) fn line(demo: &str, row: &BenchRow, width: usize) -> String {
    let rate = row.work.amount / row.seconds;
    let prefixes = [(1e13, 1e12, "T "), (1e9, 1e9, "G "), (1e6, 1e6, "M ")];
    let prefix = prefixes.into_iter().find(|&(from, ..)| rate >= from);
    let (_, scale, prefix) = prefix.unwrap_or((0.0, 1.0, ""));
    let rate = format!("{:8.2} {prefix}{}/s", rate / scale, row.work.unit);
    let figure = |(name, value): &(String, f64)| match value.abs() {
        0.0 | 0.01.. => format!("{name} {value:.3}"),
        _ => format!("{name} {value:.2e}"),
    };
    let figures: Vec<String> = row.figures.iter().map(figure).collect();
    let name = &row.name;
    let milliseconds = row.seconds * 1e3;
    let line = format!(
        "{demo:<12} {name:<width$} {milliseconds:10.3} ms {rate:<26} {}",
        figures.join(", ")
    );
    line.trim_end().to_owned()
}

pub(crate) fn to_json(demo: &str, row: &BenchRow) -> serde_json::Value {
    let figures: serde_json::Map<String, serde_json::Value> =
        row.figures.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
    json!({
        "demo": demo, "name": row.name, "seconds": row.seconds,
        "rate": row.work.amount / row.seconds, "unit": row.work.unit, "figures": figures,
    })
}
