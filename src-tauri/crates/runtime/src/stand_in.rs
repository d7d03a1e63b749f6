//! Letting a smaller model take over while the machine is hot.

use carrel_error::{ErrorCode, Result};
use carrel_job::Job;
use carrel_models::{Installed, Shape};

use crate::{
    governor::Cause,
    options::{Options, Purpose},
    runtime::Runtime,
    slot::Lease,
};

impl Runtime {
    /// Claims the model that `options` ask for, or its stand-in. Also gives the one asked for.
    pub(crate) async fn lease_for_reply(
        &self,
        options: &Options,
        job: &Job,
    ) -> Result<(Lease, Installed)> {
        let chosen = self.models.resolve_model(options, job).await?;
        let turn = self.slot.claim(job).await?;
        let stand_in = self.stand_in(&chosen, 0);
        self.governor.set_standing_in(stand_in.is_some());
        let Some(stand_in) = stand_in else {
            return Ok((
                self.load(turn, chosen.clone(), Purpose::Chat, options, job).await?,
                chosen,
            ));
        };
        let lease = match self.load(turn, stand_in, Purpose::Chat, options, job).await {
            Err(error) if error.code != ErrorCode::Stopped => {
                self.lease(options, Purpose::Chat, job).await
            }
            lease => lease,
        };
        Ok((lease?, chosen))
    }

    /// Between two sections: changes to a stand-in that holds `tokens`, or back to `chosen`.
    pub(crate) async fn suit_the_heat(
        &self,
        runner: &mut Lease,
        chosen: &Installed,
        tokens: usize,
        options: &Options,
        job: &Job,
    ) -> Result<()> {
        let mut result = Ok(());
        for model in self.stand_in(chosen, tokens).into_iter().chain([chosen.clone()]) {
            self.governor.set_standing_in(model != *chosen);
            if model == runner.model && runner.engine.is_usable() {
                return Ok(());
            }
            result = self
                .replace(Some(runner), model, Purpose::Chat, options, job)
                .await
                .map(|new| **runner = new);
            if result.is_ok() || job.stop.is_cancelled() {
                break;
            }
        }
        result
    }

    /// While it is hot: the largest installed model that does at most three fifths of the work.
    fn stand_in(&self, chosen: &Installed, tokens: usize) -> Option<Installed> {
        if self.governor.now().cause != Some(Cause::Hot) {
            return None;
        }
        let Shape { weight_bytes, .. } = chosen.shape().ok()?;
        let most = chosen.shape().ok()?.active_bytes() / 5 * 3;
        let suits = |shape: &Shape| {
            shape.active_bytes() <= most
                && shape.weight_bytes < weight_bytes
                && shape.context >= tokens as u64
        };
        let listed = self.models.store.list(chosen.engine).ok()?;
        let smaller =
            listed.iter().filter_map(|it| Some((it.installed()?, it.shape().filter(suits)?)));
        smaller.max_by_key(|(_, shape)| shape.active_bytes()).map(|(model, _)| model.clone())
    }
}
