//! `cargo run --example picture` types an item into the real workbench, and saves what a terminal
//! with pixels would show as the README's moving picture, `docs/workbench.svg`.

#![allow(clippy::unwrap_used)]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../suite/common/driver.rs"]
mod driver;

use std::sync::mpsc;
use std::time::Duration;

use deciban::internals::tui::{CellSize, ChartDisplay, Pixels, Protocol};
use indexmap::IndexMap;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

const COLUMNS: u16 = 104;
const ROWS: u16 = 36;
const WIDTH: f64 = 8.4;
const HEIGHT: f64 = 17.0;

fn colour(colour: Color) -> Option<String> {
    let index = match colour {
        Color::Rgb(r, g, b) => return Some(format!("#{r:02x}{g:02x}{b:02x}")),
        Color::Indexed(index @ 16..) => index,
        _ => return None,
    };
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    let [r, g, b] = if index < 232 {
        [36, 6, 1].map(|place| level((index - 16) / place % 6))
    } else {
        [8 + 10 * (index - 232); 3]
    };
    Some(format!("#{r:02x}{g:02x}{b:02x}"))
}

/// Lines and blocks are drawn as shapes, since no font can be counted on to join them up.
fn shape(symbol: char, x: f64, y: f64) -> Option<String> {
    let block = |left: f64, top: f64, width: f64, height: f64| {
        format!(
            "M{:.1} {:.1}h{width:.1}v{height:.1}h-{width:.1}z",
            x + left,
            y + top
        )
    };
    let arms = |arms: &str, weight: f64| {
        let across = (WIDTH - weight) / 2.0;
        let down = (HEIGHT - weight) / 2.0;
        let arm = |arm| match arm {
            'l' => block(0.0, down, across + weight, weight),
            'r' => block(across, down, across + weight, weight),
            'u' => block(across, 0.0, weight, down + weight),
            _ => block(across, down, weight, down + weight),
        };
        arms.chars().map(arm).collect()
    };
    Some(match symbol {
        '─' => arms("lr", 1.0),
        '│' => arms("ud", 1.0),
        '╭' => arms("rd", 1.0),
        '╮' => arms("ld", 1.0),
        '╰' => arms("ru", 1.0),
        '╯' => arms("lu", 1.0),
        '┤' => arms("lud", 1.0),
        '━' => arms("lr", 3.0),
        '┃' => arms("ud", 3.0),
        '┏' => arms("rd", 3.0),
        '┓' => arms("ld", 3.0),
        '┗' => arms("ru", 3.0),
        '┛' => arms("lu", 3.0),
        '█'..='▏' => block(
            0.0,
            2.0,
            WIDTH * f64::from(0x2590 - u32::from(symbol)) / 8.0,
            HEIGHT - 4.0,
        ),
        _ => return None,
    })
}

/// A run of cells in one style.
fn run(cells: &[Cell], column: usize, row: usize) -> String {
    let (x, y, ink) = (
        column as f64 * WIDTH,
        row as f64 * HEIGHT,
        colour(cells[0].fg).unwrap_or("#dcdcdc".to_owned()),
    );
    let (mut shapes, mut text) = (String::new(), String::new());
    for (n, symbol) in cells
        .iter()
        .filter_map(|cell| cell.symbol().chars().next())
        .enumerate()
    {
        let shape = shape(symbol, x + n as f64 * WIDTH, y);
        text.push(if shape.is_some() { ' ' } else { symbol });
        shapes.extend(shape);
    }
    // Each word is placed by itself, so that the columns stay straight in any font.
    let (mut words, mut at) = (String::new(), x);
    for word in text.split(' ') {
        if !word.is_empty() {
            words += &format!(
                "<text x=\"{at:.1}\" y=\"{}\">{}</text>",
                y + 13.0,
                word.replace('&', "&amp;").replace('<', "&lt;")
            );
        }
        at += (word.chars().count() + 1) as f64 * WIDTH;
    }
    let weight = if cells[0].modifier.contains(Modifier::BOLD) {
        " font-weight=\"bold\""
    } else {
        ""
    };
    let parts = [
        colour(cells[0].bg).map(|ground| {
            format!(
                "<rect x=\"{x:.1}\" y=\"{y}\" width=\"{:.1}\" height=\"{HEIGHT}\" \
                 fill=\"{ground}\"/>",
                cells.len() as f64 * WIDTH + 0.4
            )
        }),
        (!shapes.is_empty()).then(|| format!("<path d=\"{shapes}\" fill=\"{ink}\"/>")),
        (!words.is_empty()).then(|| format!("<g fill=\"{ink}\"{weight}>{words}</g>")),
    ];
    parts.into_iter().flatten().collect()
}

/// Each piece of the picture is drawn once, and shown whenever it is on the screen.
#[derive(Default)]
struct Film {
    /// For each piece, the frames that it is in.
    pieces: IndexMap<String, Vec<usize>>,
    /// When each frame starts, in seconds.
    starts: Vec<f64>,
    length: f64,
}

impl Film {
    fn add_frame(&mut self, pieces: Vec<String>, seconds: f64) {
        for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
            self.pieces
                .entry(piece)
                .or_default()
                .push(self.starts.len());
        }
        self.starts.push(self.length);
        self.length += seconds;
    }

    /// A viewer that cannot animate shows the last frame.
    fn svg(&self) -> String {
        let mut svg = String::new();
        for (piece, frames) in &self.pieces {
            let state = |frame| match frames.contains(&frame) {
                true => "visible",
                false => "hidden",
            };
            let frames = 0..self.starts.len();
            let changes = frames.filter(|&it| it == 0 || state(it) != state(it - 1));
            let (times, states): (Vec<String>, Vec<&str>) = changes
                .map(|it| (format!("{:.4}", self.starts[it] / self.length), state(it)))
                .unzip();
            svg += &format!(
                "<g visibility=\"{}\"><animate attributeName=\"visibility\" dur=\"{:.2}s\" \
                 repeatCount=\"indefinite\" calcMode=\"discrete\" keyTimes=\"{}\" \
                 values=\"{}\"/>{piece}</g>\n",
                state(self.starts.len() - 1),
                self.length,
                times.join(";"),
                states.join(";"),
            );
        }
        svg
    }
}

/// The workbench, and the chart as it would last have been sent to the terminal.
struct Camera {
    driver: driver::Driver,
    charts: ChartDisplay,
    chart_is_ready: mpsc::Receiver<()>,
    png: String,
}

impl Camera {
    fn pieces(&mut self) -> Vec<String> {
        // This protocol carries a PNG in Base64, as SVG does. The cells are twice the size at which
        // they are shown, so that the chart stays sharp.
        let pixels = Pixels {
            protocol: Protocol::Iterm2,
            cell: CellSize {
                width: 17,
                height: 34,
            },
        };
        let driver = &mut self.driver;
        driver.settle();
        let plot = driver.app.plot();
        self.charts.compose(&mut driver.buffer, plot, Some(pixels));
        let mut pieces = Vec::new();
        if let Some(plot) = plot {
            if self.chart_is_ready.recv_timeout(PATIENCE).is_ok() {
                let mut sent = Vec::new();
                self.charts.send(&mut sent).unwrap();
                let sent = String::from_utf8(sent).unwrap();
                if let Some((_, data)) = sent.rsplit_once(':') {
                    self.png = data.chars().take_while(|it| !it.is_control()).collect();
                }
            }
            let area = plot.area;
            pieces.push(format!(
                "<image x=\"{:.1}\" y=\"{}\" width=\"{:.1}\" height=\"{}\" \
                 preserveAspectRatio=\"none\" href=\"data:image/png;base64,{}\"/>",
                f64::from(area.x) * WIDTH,
                f64::from(area.y) * HEIGHT,
                f64::from(area.width) * WIDTH,
                f64::from(area.height) * HEIGHT,
                self.png,
            ));
        }
        for (row, cells) in driver.buffer.content.chunks(COLUMNS.into()).enumerate() {
            let mut line = String::new();
            let mut column = 0;
            for cells in cells.chunk_by(|a, b| a.style() == b.style()) {
                line += &run(cells, column, row);
                column += cells.len();
            }
            pieces.push(line);
        }
        pieces
    }
}

/// A chart that has not come by then is the same as the last.
const PATIENCE: Duration = Duration::from_secs(3);

/// Keys, and for how many seconds their result is shown.
const SCRIPT: [(&str, f64); 17] = [
    ("", 1.8),
    ("a", 0.6),
    ("A payment ", 0.2),
    ("to the ", 0.2),
    ("master ", 0.25),
    ("is ", 0.2),
    ("traced", 0.6),
    ("<Enter>", 0.7),
    ("60", 0.4),
    ("<Enter>", 0.4),
    ("10", 0.4),
    ("<Enter>", 0.4),
    ("10", 0.4),
    ("<Enter>", 0.4),
    ("10", 1.6),
    ("<Enter>", 1.5),
    ("<Down>", 3.0),
];

fn main() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("settings.ron"), "(theme: \"dark\")").unwrap();
    let mut driver = driver::Driver::example(home.path(), "cable");
    // The first change announces the file that it starts, whose path is no use to a reader.
    driver.resize(COLUMNS, ROWS).press("mStart<Enter><Esc>");
    let (announcer, chart_is_ready) = mpsc::channel();
    let mut camera = Camera {
        driver,
        charts: ChartDisplay::new(false, move || announcer.send(()).unwrap()),
        chart_is_ready,
        png: String::new(),
    };
    let mut film = Film::default();
    for (keys, seconds) in SCRIPT {
        camera.driver.press(keys);
        film.add_frame(camera.pieces(), seconds);
    }

    let ground = camera.driver.app.plot().unwrap().theme.palette().ground;
    let width = f64::from(COLUMNS) * WIDTH + 16.0;
    let height = f64::from(ROWS) * HEIGHT + 16.0;
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"-8 -8 {width} {height}\" font-size=\"14\" font-family=\"DejaVu Sans Mono, \
         Menlo, Consolas, monospace\">\n<rect x=\"-8\" y=\"-8\" width=\"{width}\" \
         height=\"{height}\" rx=\"8\" fill=\"{ground}\"/>\n{}</svg>\n",
        film.svg()
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/workbench.svg");
    std::fs::write(path, svg).unwrap();
}
