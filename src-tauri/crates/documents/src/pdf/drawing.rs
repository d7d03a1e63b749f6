//! A page, or a piece of one, as pixels.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use hayro::{
    RenderCache, RenderSettings,
    hayro_interpret::{InterpreterSettings, InterpreterWarning, TransformExt},
    hayro_syntax::page::Page,
    kurbo::{Affine, Rect},
    vello_cpu::{
        Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit,
        color::palette::css::WHITE,
    },
};
use image::{DynamicImage, RgbaImage};

use crate::picture;

/// Settings, and whether anything that was drawn with them failed to load.
pub(super) fn watched_settings() -> (InterpreterSettings, Arc<AtomicBool>) {
    let warned = Arc::new(AtomicBool::new(false));
    let flag = warned.clone();
    let warning_sink = Arc::new(move |warning| {
        // An empty tick box has no appearance, and nothing is wrong with it.
        if !matches!(warning, InterpreterWarning::UnresolvedAnnotationAppearance) {
            flag.store(true, Ordering::Relaxed);
        }
    });
    (InterpreterSettings { warning_sink, ..Default::default() }, warned)
}

pub(super) fn whole(page: &Page) -> Rect {
    let (width, height) = page.render_dimensions();
    Rect::new(0.0, 0.0, width.into(), height.into())
}

/// `width` pixels wide, if that is within reason.
pub(super) fn draw(
    page: &Page,
    area: Rect,
    width: u32,
    settings: &InterpreterSettings,
) -> DynamicImage {
    let (width, height) = picture::fit((area.width() as f32, area.height() as f32), width);
    let scale = Affine::scale_non_uniform(
        f64::from(width) / area.width(),
        f64::from(height) / area.height(),
    );
    let transform = scale
        * Affine::translate(-area.origin().to_vec2())
        * page.initial_transform(true).to_kurbo();
    let mut canvas = RenderContext::new(width as u16, height as u16);
    let cache = RenderCache::new();
    hayro::render_into(page, &cache, settings, &RenderSettings::default(), &mut canvas, transform);
    canvas.flush();

    let mut pixmap = Pixmap::new(canvas.width(), canvas.height());
    let on_paper =
        RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
    canvas.render_with(&mut pixmap, &mut Resources::default(), on_paper);
    RgbaImage::from_raw(width, height, pixmap.data_as_u8_slice().to_vec())
        .unwrap_or_default()
        .into()
}
