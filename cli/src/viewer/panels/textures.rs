//! The texture picker, and the preview of a flipbook.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use egui::{Color32, ColorImage, Id, Popup, PopupCloseBehavior, Rect, ScrollArea, Sense, Stroke, StrokeKind};
use egui::{TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2};
use emberlane::effect::{FrameRate, Geometry, Playback, Pool};
use emberlane_document::{Field, Picture};
use emberlane_formats::Image;

use super::row::{Nesting, indented};
use super::widgets::{ACCENT, LINE, Slot};
use super::{Editor, number};

/// The longest side of an image on the GPU, in pixels.
const LARGEST: u32 = 512;
/// The side of a tile in the picker, and of a preview, in points.
const TILE: f32 = 68.0;
/// How long a frame may decode for, so that a folder of large images does not stall the window.
const DECODING: Duration = Duration::from_millis(25);
const COLUMNS: usize = 5;
const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// The images that the panels show.
#[derive(Default)]
pub struct Thumbnails {
    /// The effect's own, by name, each with a hash of some of its pixels.
    own: HashMap<String, (Id, TextureHandle)>,
    /// What the open picker offers. The image is `Some(None)` for a damaged file.
    offered: Vec<(Picture, Option<Option<TextureHandle>>)>,
}

fn upload(ui: &Ui, name: &str, image: &Image) -> Option<TextureHandle> {
    let pixels = image::RgbaImage::from_raw(image.width, image.height, image.pixels.clone())?;
    let factor = image.width.max(image.height).div_ceil(LARGEST).max(1);
    let small =
        image::imageops::thumbnail(&pixels, image.width.div_ceil(factor), image.height.div_ceil(factor));
    let size = [small.width() as usize, small.height() as usize];
    let small = ColorImage::from_rgba_unmultiplied(size, &small);
    let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
    Some(ui.load_texture(name, small, options))
}

/// Paints the part `uv` of a texture as large as fits, on a dark ground. Returns where.
fn paint(ui: &Ui, rect: Rect, texture: Option<&TextureHandle>, uv: Rect) -> Rect {
    ui.painter().rect_filled(rect, 3, Color32::from_gray(12));
    let Some(texture) = texture else { return rect };
    let size = texture.size_vec2() * uv.size();
    // A ramp that is one pixel wide would not be seen.
    let size = size.max(Vec2::splat(size.max_elem() / 4.0));
    let fitted =
        Rect::from_center_size(rect.center(), size * ((rect.size() - Vec2::splat(2.0)) / size).min_elem());
    ui.painter().image(texture.id(), fitted, uv, Color32::WHITE);
    fitted
}

impl Editor<'_> {
    /// A row of `textures`, as of the last text that loaded.
    fn thumbnail(&mut self, ui: &Ui, row: usize) -> Option<TextureHandle> {
        let loaded = self.document.last_good()?;
        let (name, image) = (&loaded.effect.textures.get(row)?.name, loaded.images.get(row)?);
        let stride = (image.pixels.len() / 1000) | 1;
        let hash = Id::new((image.width, Vec::from_iter(image.pixels.iter().step_by(stride))));
        let own = &mut self.panels.thumbnails.own;
        if own.get(name).is_none_or(|known| known.0 != hash) {
            own.retain(|known, _| loaded.effect.textures.iter().any(|texture| texture.name == *known));
            own.insert(name.clone(), (hash, upload(ui, name, image)?));
        }
        Some(own[name].1.clone())
    }

    /// Paints a row of `textures` into `rect`.
    pub(super) fn paint_texture(&mut self, ui: &Ui, rect: Rect, row: usize) {
        paint(ui, rect, self.thumbnail(ui, row).as_ref(), WHOLE);
    }

    pub(super) fn texture_picker(&mut self, ui: &mut Ui, slot: &Slot, field: &Field, row: Option<usize>) {
        let (response, mut face) = (slot.sense(ui, Sense::click()), slot.clone());
        let visuals = *ui.style().interact(&response);
        ui.painter().rect(
            slot.rect,
            visuals.corner_radius,
            visuals.weak_bg_fill,
            visuals.bg_stroke,
            StrokeKind::Inside,
        );
        face.right(LINE, "arrow").triangle(ui, true);
        let present = row.and_then(|row| self.document.rows("textures").into_iter().nth(row));
        if let Some((row, present)) = row.zip(present.as_ref()) {
            self.paint_texture(ui, face.left(LINE, "picture").rect.shrink(1.0), row);
            face.text(ui, &present.label, ui.visuals().strong_text_color());
        } else {
            face.rect.min.x += 4.0;
            face.text(ui, "None", super::row::unset_color(ui));
        }
        if response.clicked() {
            self.panels.thumbnails.offered =
                self.document.pictures().into_iter().map(|it| (it, None)).collect();
        }
        let popup = Popup::from_toggle_button_response(&response).align(egui::RectAlign::BOTTOM_END).gap(3.0);
        popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(COLUMNS as f32 * (TILE + 6.0) + 10.0);
            ui.horizontal(|ui| {
                if ui.button("From a file…").on_hover_text("Or drop an image on the window").clicked() {
                    self.ask_for_file("textures", Some(field.path.clone()));
                    ui.close();
                }
                if field.is_optional() && ui.button("None").clicked() {
                    self.edit(|document| document.switch(&field.path, false));
                    ui.close();
                }
            });
            let shown = ScrollArea::vertical()
                .max_height(380.0)
                .min_scrolled_height(300.0)
                .show(ui, |ui| self.tiles(ui, row));
            if let Some(picture) = shown.inner {
                self.edit(|document| document.use_picture(&field.path, &picture));
                ui.close();
            }
        });
    }

    /// Returns the picture that is clicked. The effect's own come first, so `present` is an index among them.
    fn tiles(&mut self, ui: &mut Ui, present: Option<usize>) -> Option<Picture> {
        let (offered, mut clicked, start) = (&mut self.panels.thumbnails.offered, None, Instant::now());
        let built_in = offered.partition_point(|(picture, _)| !picture.is_built_in);
        for (title, run) in
            [("In this effect and its folder", 0..built_in), ("Built in", built_in..offered.len())]
        {
            if !run.is_empty() {
                ui.weak(title);
            }
            for line in Vec::from_iter(run).chunks(COLUMNS) {
                let left_top = ui.allocate_space(vec2(ui.available_width(), TILE + LINE)).1.min;
                for (column, &index) in line.iter().enumerate() {
                    let (picture, texture) = &mut offered[index];
                    let rect = Rect::from_min_size(
                        left_top + vec2(column as f32 * (TILE + 6.0), 0.0),
                        vec2(TILE, TILE + LINE),
                    );

                    if texture.is_none() && ui.is_rect_visible(rect) && start.elapsed() < DECODING {
                        *texture = Some(
                            self.document.image(picture).and_then(|image| upload(ui, &picture.label, &image)),
                        );
                    }
                    if texture.is_none() && ui.is_rect_visible(rect) {
                        ui.request_repaint();
                    }
                    let mut slot = Slot { rect, id: ui.id().with(index), name: picture.label.clone() };
                    let (response, square) =
                        (slot.sense(ui, Sense::click()), rect.with_max_y(rect.top() + TILE));
                    paint(ui, square, texture.as_ref().and_then(Option::as_ref), WHOLE);
                    if present == Some(index) || response.hovered() {
                        let color = if response.hovered() { Color32::WHITE } else { ACCENT };
                        ui.painter().rect_stroke(square, 3, Stroke::new(1.5, color), StrokeKind::Inside);
                    }
                    slot.rect.min.y += TILE;
                    slot.text(
                        ui,
                        picture.label.rsplit_once('.').map_or(&picture.label, |it| it.0),
                        ui.visuals().text_color(),
                    );
                    let cells = picture
                        .grid
                        .filter(|grid| *grid != [1, 1])
                        .map(|[across, down]| format!(", {across} × {down} frames"));
                    if response
                        .on_hover_text(format!("{}{}", picture.label, cells.unwrap_or_default()))
                        .clicked()
                    {
                        clicked = Some(picture.clone());
                    }
                }
            }
        }
        clicked
    }

    /// The whole of a row of `textures`, as wide as the panel allows.
    pub(super) fn texture_preview(&mut self, ui: &mut Ui, row: usize) {
        let rect = ui.allocate_space(vec2(ui.available_width(), 3.0 * TILE)).1;
        self.paint_texture(ui, rect, row);
    }

    /// If `field` is the texture of a sprite with several cells, shows its sheet and plays its flipbook.
    pub(super) fn flipbook_preview(&mut self, ui: &mut Ui, field: &Field, row: usize, nesting: Nesting) {
        let (Some(loaded), Some(("pools", index))) = (self.document.last_good(), field.path.as_row()) else {
            return;
        };
        let Some(pool) =
            loaded.effect.pools.get(index).filter(|_| field.key.path == "pools.draw.material.texture")
        else {
            return;
        };
        let Geometry::Sprite(sprite) = &pool.draw.geometry else { return };
        let (columns, rows) = (sprite.columns.max(1), sprite.rows.max(1));
        if columns == 1 && rows == 1 {
            return;
        }
        let texture = self.thumbnail(ui, row);
        indented(ui, Id::new((&field.path, "preview")), nesting, |ui| {
            let rect = ui.allocate_space(vec2(ui.available_width(), TILE + 12.0)).1;
            let mut slot = Slot { rect, id: ui.id(), name: "flipbook".into() };
            let (frame, rate) = frame_at(pool, ui.input(|input| input.time));
            let frame = frame.min(columns.saturating_mul(rows) - 1);
            let cell = vec2(1.0 / columns as f32, 1.0 / rows as f32);
            let uv = Rect::from_min_size(
                (vec2((frame % columns) as f32, (frame / columns) as f32) * cell).to_pos2(),
                cell,
            );

            let sheet = paint(ui, slot.left(rect.height(), "sheet").rect, texture.as_ref(), WHOLE);
            let (faint, within) = (Stroke::new(1.0, Color32::from_white_alpha(30)), |uv: egui::Pos2| {
                sheet.lerp_inside(uv.to_vec2())
            });
            (1..columns.min(32)).for_each(|x| {
                _ = ui.painter().vline(within(pos2(x as f32 * cell.x, 0.0)).x, sheet.y_range(), faint)
            });
            (1..rows.min(32)).for_each(|y| {
                _ = ui.painter().hline(sheet.x_range(), within(pos2(0.0, y as f32 * cell.y)).y, faint)
            });
            ui.painter().rect_stroke(
                Rect::from_min_max(within(uv.min), within(uv.max)),
                0,
                Stroke::new(1.0, ACCENT),
                StrokeKind::Inside,
            );
            let playing =
                Slot { name: format!("flipbook frame {frame}"), ..slot.left(rect.height(), "frame") };
            playing.sense(ui, Sense::hover());
            paint(ui, playing.rect, texture.as_ref(), uv);

            let pace = match (&pool.look.flipbook, rate > 0.0) {
                (None, _) => "No flipbook is on".to_owned(),
                (_, false) => "Each keeps one frame".to_owned(),
                _ => format!("About {} a second", number::digits(rate.round().max(1.0))),
            };
            for (line, text) in
                [format!("{columns} × {rows} cells"), format!("Frame {frame}"), pace].iter().enumerate()
            {
                let corner = slot.rect.min + vec2(6.0, 10.0 + LINE * line as f32);
                slot.at(Rect::from_min_size(corner, vec2(slot.rect.width() - 6.0, LINE)), "text").text(
                    ui,
                    text,
                    ui.visuals().text_color(),
                );
            }
            if rate > 0.0 && ui.is_rect_visible(rect) {
                ui.request_repaint_after(Duration::from_secs_f64(rate.clamp(1.0, 30.0).recip()));
            }
        });
    }
}

/// The frame that a preview shows at `time`, and its frames a second. What varies is taken as 1.
fn frame_at(pool: &Pool, time: f64) -> (u32, f64) {
    let Some(flipbook) = &pool.look.flipbook else { return (0, 0.0) };
    let middle =
        |value: &emberlane::effect::Expr| value.as_interval().map(|it| f64::from(it.min.midpoint(it.max)));
    let first = middle(&flipbook.first).unwrap_or(0.0).floor().max(0.0);
    let count = (middle(&flipbook.last).unwrap_or(f64::from(u16::MAX)).floor() - first).max(0.0) + 1.0;
    let life = pool.life.as_ref().and_then(middle).unwrap_or(1.0).max(0.01);
    let rate = match &flipbook.rate {
        FrameRate::PerSecond(rate) => middle(rate).unwrap_or(count),
        FrameRate::PerLife(passes) => middle(passes).unwrap_or(1.0) * count / life,
        _ => count / life,
    };
    let played = (time * rate).floor();
    let step = match flipbook.playback {
        Playback::PingPong if count > 1.0 => {
            count - 1.0 - (played % (2.0 * count - 2.0) - (count - 1.0)).abs()
        }
        _ => played % count,
    };
    ((first + step) as u32, rate)
}
