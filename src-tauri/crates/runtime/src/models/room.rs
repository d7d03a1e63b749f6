//! Deciding, before a model is loaded, whether it fits this machine now.

use carrel_error::{Error, Result};
use carrel_models::{Engine as EngineKind, Installed, Shape};
use carrel_text::in_words;

use super::Models;
use crate::{
    fit::Fit,
    limit::{Fitted, Limit},
    options::{Options, Purpose},
};

impl Models {
    /// How the model that `options` ask for would be loaded now. Downloads and loads nothing.
    pub fn fit(&self, options: &Options) -> Result<Fit> {
        let (shape, engine) = match self.installed_model(options) {
            Some(model) => (Some(model.shape()?), model.engine),
            None => (self.guess_shape(options), options.engine.unwrap_or(self.home.engine())),
        };
        let shape = shape.ok_or_else(|| {
            Error::failed("That model is not installed. `carrel models list` shows those that are")
        })?;
        Ok(Limit::now(&self.home, options)
            .fit(shape, engine, Purpose::Chat, options.context)
            .in_all())
    }

    pub(crate) fn fit_or_refuse(
        &self,
        model: &Installed,
        purpose: Purpose,
        options: &Options,
    ) -> Result<Fitted> {
        let limit = Limit::now(&self.home, options);
        let fitted = limit.fit(model.shape()?, model.engine, purpose, options.context);
        if fitted.plan.fit.fits {
            Ok(fitted)
        } else {
            Err(self.refusal(&model.id, fitted.plan.fit, limit, model.engine))
        }
    }

    /// Spares the download of a model whose weights alone won't fit.
    pub(crate) fn refuse_if_hopeless(&self, name: &str, options: &Options) -> Result<()> {
        let (limit, engine) =
            (Limit::now(&self.home, options), options.engine.unwrap_or(self.home.engine()));
        let fit = |shape| limit.fit(shape, engine, Purpose::Chat, options.context).plan.fit;
        match self.guess_shape(options).map(fit) {
            Some(fit) if fit.weights_bytes > limit.room.most => {
                Err(self.refusal(name, fit, limit, engine))
            }
            _ => Ok(()),
        }
    }

    fn guess_shape(&self, options: &Options) -> Option<Shape> {
        let listed = self.store.list(options.engine.unwrap_or(self.home.engine())).ok()?;
        listed.iter().find(|it| options.model.as_ref() == Some(&it.id))?.shape()
    }

    fn refusal(&self, id: &str, fit: Fit, limit: Limit, engine: EngineKind) -> Error {
        let Fit { total_bytes, weights_bytes, kv_bytes, context, .. } = fit;
        let [total, weights, kv, rest] =
            [total_bytes, weights_bytes, kv_bytes, total_bytes - weights_bytes - kv_bytes]
                .map(in_words);
        let (room, remedy) = match limit.budget {
            Some(budget) if budget == limit.room.most => {
                (format!("the budget is {}", in_words(budget)), "Raise the budget")
            }
            Some(budget) => {
                let [budget, left] = [budget, limit.room.most].map(in_words);
                (format!("{left} of the budget of {budget} is left for it"), "Raise the budget")
            }
            None => (format!("{} is free", in_words(limit.room.most)), "Close other programs"),
        };
        let others =
            self.store.list(engine).unwrap_or_default().into_iter().filter(|it| it.id != id);
        let others = others.filter_map(|it| {
            Some((limit.fit_listed(&it, self.home.engine()).filter(|fit| fit.fits)?, it))
        });
        let best =
            others.max_by_key(|(fit, it)| (!fit.low_memory, fit.weights_bytes, it.path.is_some()));
        let other = best.map_or(". No model in the catalog is small enough".into(), |(_, it)| {
            format!(", or choose {}, which would fit", it.id)
        });
        Error::failed(format!(
            "{id} needs {total} of memory: {weights} for its weights, {kv} for a context of {context} tokens, and {rest} to work in. But {room}. {remedy}{other}"
        ))
    }
}
