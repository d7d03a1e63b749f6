//! Low-memory mode: experts are read from disk when a router chooses them, into a bounded cache.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    io,
    rc::Rc,
    thread,
};

use mlx_rs::{
    Array,
    error::{Exception, Result},
    ops, transforms,
};

use super::{linear::Linear, mlp::Mlp};
use crate::mlx::{
    error,
    folder::{ExpertsConfig, Extent, Matrix, Module, Stack},
};

/// How many experts are read, and computed, at a time. An SSD needs many requests to be busy.
const GROUP: usize = 16;

/// One layer's experts.
#[derive(Debug)]
pub struct Streamed {
    /// The gate, up and down projections.
    stacks: [Stack; 3],
    cache: RefCell<Cache>,
}

impl Streamed {
    pub fn load(
        module: &Module,
        hidden: i32,
        shape: ExpertsConfig,
        cache_bytes: usize,
    ) -> error::Result<Self> {
        let ExpertsConfig { num_experts, moe_intermediate_size: width, .. } = shape;
        let stack =
            |name, rows, columns| module.at(name).stack_on_disk(&[num_experts, rows, columns]);
        let stacks = [
            stack("gate_proj", width, hidden)?,
            stack("up_proj", width, hidden)?,
            stack("down_proj", hidden, width)?,
        ];
        Ok(Self { stacks, cache: RefCell::new(Cache { room: cache_bytes, ..Cache::default() }) })
    }

    /// From `x` and the experts `[tokens, top_k]` to `[tokens, top_k, hidden]`. Each expert takes
    /// all of its tokens at once.
    pub fn forward(&self, x: &Array, chosen: &Array) -> Result<Array> {
        let (tokens, top_k) = (chosen.dim(0), chosen.dim(1));
        let chosen = chosen.contiguous()?;
        transforms::eval([&chosen, x])?;
        let mut choices = BTreeMap::<usize, Vec<u32>>::new();
        for (choice, &expert) in (0..).zip(chosen.as_slice::<u32>()) {
            choices.entry(expert as usize).or_default().push(choice);
        }
        let choices = Vec::from_iter(choices);

        let mut outputs = Vec::new();
        for group in choices.chunks(GROUP) {
            let experts = self.fetch(&Vec::from_iter(group.iter().map(|(expert, _)| *expert)))?;
            for (expert, (_, choices)) in experts.iter().zip(group) {
                let rows = Vec::from_iter(choices.iter().map(|choice| choice / top_k as u32));
                outputs.push(expert.forward(&x.take_axis(indices(&rows), 0)?)?);
            }
            // Until they are computed, they keep experts that have left the cache in memory.
            transforms::eval(&outputs[outputs.len() - group.len()..])?;
        }
        let order = Vec::from_iter(choices.into_iter().flat_map(|(_, choices)| choices));
        let y = ops::concatenate(&outputs, 0)?.take_axis(ops::argsort(indices(&order))?, 0)?;
        y.reshape(&[tokens, top_k, -1])
    }

    fn fetch(&self, experts: &[usize]) -> Result<Vec<Rc<Mlp>>> {
        let mut cache = self.cache.borrow_mut();
        let held = Vec::from_iter(experts.iter().map(|&expert| cache.get(expert)));
        let extents = |expert| Vec::from_iter(self.stacks.iter().flat_map(|it| it.extents(expert)));
        let missing = experts.iter().zip(&held).filter(|(_, held)| held.is_none());
        let read = read_together(missing.map(|(&expert, _)| extents(expert)));
        let mut bytes = read
            .map_err(|cause| Exception::custom(format!("an expert can't be read: {cause}")))?
            .into_iter();

        let mut load = |expert| {
            let [gate, up, down] = self.stacks.each_ref().map(|stack| stack.matrix(&mut bytes));
            let matrices = [gate?, up?, down?];
            let size = matrices.iter().map(size).sum();
            Ok(cache.insert(expert, Mlp::of(matrices.map(Linear::of)), size))
        };
        experts
            .iter()
            .zip(held)
            .map(|(&expert, held)| held.map_or_else(|| load(expert), Ok))
            .collect()
    }
}

fn indices(values: &[u32]) -> Array {
    Array::from_slice(values, &[values.len() as i32])
}

fn size(matrix: &Matrix) -> usize {
    match matrix {
        Matrix::Plain(weight) => weight.nbytes(),
        Matrix::Packed { weight, scales, biases, .. } => {
            weight.nbytes() + scales.nbytes() + biases.nbytes()
        }
    }
}

/// Reads each list on a thread of its own, and gives all of the extents' bytes in order.
fn read_together<'a>(lists: impl Iterator<Item = Vec<&'a Extent>>) -> io::Result<Vec<Vec<u8>>> {
    thread::scope(|scope| {
        let read = |list: Vec<&'a Extent>| {
            scope.spawn(|| Vec::from_iter(list.into_iter().map(Extent::read)))
        };
        let readers = Vec::from_iter(lists.map(read));
        readers
            .into_iter()
            .flat_map(|reader| reader.join().expect("reading never panics"))
            .collect()
    })
}

/// Drops the least recently used. Each layer has its own, because layers are used in a cycle, in
/// which one shared cache would always drop what is needed next.
#[derive(Debug, Default)]
struct Cache {
    experts: HashMap<usize, (Rc<Mlp>, u64)>,
    clock: u64,
    room: usize,
}

impl Cache {
    fn get(&mut self, expert: usize) -> Option<Rc<Mlp>> {
        let (mlp, used) = self.experts.get_mut(&expert)?;
        self.clock += 1;
        *used = self.clock;
        Some(Rc::clone(mlp))
    }

    /// All of a layer's experts have the same `size`.
    fn insert(&mut self, expert: usize, mlp: Mlp, size: usize) -> Rc<Mlp> {
        let mlp = Rc::new(mlp);
        self.clock += 1;
        self.experts.insert(expert, (Rc::clone(&mlp), self.clock));
        if self.experts.len() * size > self.room {
            let oldest = self.experts.values().map(|(_, used)| *used).min();
            self.experts.retain(|_, (_, used)| Some(*used) != oldest);
        }
        mlp
    }
}
