//! The sheets of a document in their order, while OCR works on several of them side by side.

use std::{
    collections::VecDeque,
    sync::mpsc::{self, Receiver},
    thread::{Scope, ScopedJoinHandle},
};

use crate::{
    DocumentError, Progress, Source,
    allowance::Allowance,
    extract::{Notes, Reading},
    ocr::Ocr,
    print::Sheet,
};

/// A page starts in the language of the one that has just ended. So that a file reads the same on
/// every machine, this doesn't depend on the number of cores.
const SIDE_BY_SIDE: usize = 4;

type Work = Box<dyn FnOnce(&mut Reading) -> Sheet + Send>;

pub(crate) enum Draft {
    Done(Sheet),
    /// The page's size, and what is left to do.
    ForOcr((f32, f32), Work),
}

struct Running<'scope> {
    index: usize,
    /// Tells of each long step, and closes when the work ends.
    steps: Receiver<Progress>,
    thread: ScopedJoinHandle<'scope, (Sheet, Notes, Box<dyn Ocr>)>,
}

pub(crate) struct Sheets<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    /// Pays for the text of each.
    pub allowance: &'scope mut Allowance,
    /// One that OCR works on is unreadable until it is done.
    sheets: Vec<Sheet>,
    running: VecDeque<Running<'scope>>,
}

impl<'scope, 'env> Sheets<'scope, 'env> {
    pub fn new(scope: &'scope Scope<'scope, 'env>, allowance: &'scope mut Allowance) -> Self {
        Self { scope, allowance, sheets: Vec::new(), running: VecDeque::new() }
    }

    pub fn add(&mut self, draft: Draft, reading: &mut Reading) -> Result<(), DocumentError> {
        let sheet = match draft {
            Draft::Done(sheet) => sheet,
            Draft::ForOcr(size, work) => {
                let is_full = self.running.len() == SIDE_BY_SIDE;
                let freed = if is_full { self.end_oldest(reading)? } else { None };
                self.start(work, freed.unwrap_or_else(|| reading.ocr.another()));
                Sheet::without_text(size, Source::Unreadable)
            }
        };
        self.allowance.spend(sheet.text_bytes())?;
        self.sheets.push(sheet);
        Ok(())
    }

    pub fn finish(mut self, reading: &mut Reading) -> Result<Vec<Sheet>, DocumentError> {
        while !self.running.is_empty() {
            self.end_oldest(reading)?;
        }
        Ok(self.sheets)
    }

    fn start(&mut self, work: Work, ocr: Box<dyn Ocr>) {
        let (sender, steps) = mpsc::channel();
        let thread = self.scope.spawn(move || {
            let report = |step| sender.send(step).unwrap_or_default();
            let mut reading = Reading::new(&*ocr, &report);
            let mut sheet = work(&mut reading);
            sheet.is_partial |= reading.take_doubt();
            (sheet, reading.into_notes(), ocr)
        });
        self.running.push_back(Running { index: self.sheets.len(), steps, thread });
    }

    /// Gives the engine that it used. A fault costs one page, which stays unreadable.
    fn end_oldest(&mut self, reading: &mut Reading) -> Result<Option<Box<dyn Ocr>>, DocumentError> {
        let Some(Running { index, steps, thread }) = self.running.pop_front() else {
            return Ok(None);
        };
        reading.start_ocr();
        steps.iter().for_each(|_| reading.start_ocr());
        let Ok((sheet, notes, ocr)) = thread.join() else { return Ok(None) };
        reading.take_over(notes);
        self.allowance.spend(sheet.text_bytes())?;
        self.sheets[index] = sheet;
        Ok(Some(ocr))
    }
}

#[cfg(test)]
mod tests {
    use std::{thread, time::Duration};

    use super::*;
    use crate::ocr;

    #[test]
    fn pages_are_worked_on_together_and_keep_their_order_and_that_of_their_warnings() {
        let page = |label: &'static str, first: Box<dyn FnOnce() + Send>| {
            let work = move |reading: &mut Reading| {
                first();
                reading.warn(label);
                let mut sheet = Sheet::without_text((1.0, 1.0), Source::Ocr);
                sheet.label = Some(label.into());
                sheet
            };
            Draft::ForOcr((1.0, 1.0), Box::new(work))
        };
        let (sender, second_has_started) = mpsc::channel();
        let patience = Duration::from_secs(60);
        let mut drafts = vec![
            page("a", Box::new(move || second_has_started.recv_timeout(patience).unwrap())),
            Draft::Done(Sheet::without_text((1.0, 1.0), Source::Blank)),
            page("b", Box::new(move || sender.send(()).unwrap())),
        ];
        drafts.extend(["c", "d", "e"].map(|label| page(label, Box::new(|| ()))));

        let (ocr, mut allowance) = (ocr::System::default(), Allowance::of_text(&[]));
        let mut reading = Reading::new(&ocr, &|_| ());
        let sheets = thread::scope(|scope| {
            let mut sheets = Sheets::new(scope, &mut allowance);
            drafts.into_iter().for_each(|draft| sheets.add(draft, &mut reading).unwrap());
            sheets.finish(&mut reading).unwrap()
        });
        let labels = String::from_iter(sheets.iter().map(|it| it.label.as_deref().unwrap_or("-")));
        assert_eq!((&*labels, &*reading.into_notes().warnings.concat()), ("a-bcde", "abcde"));
    }
}
