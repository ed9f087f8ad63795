//! Graph algorithms that keep their own stack, since a chain of definitions can be of any length.

use crate::model::Model;

/// For each node, the nodes that it leads to.
pub(crate) type Edges = [Vec<usize>];

/// Nodes that all lead to one another.
pub(crate) struct Component {
    /// In ascending order.
    pub nodes: Vec<usize>,
    /// False for a lone node that does not lead to itself.
    pub is_cycle: bool,
}

/// The strongly connected components (Tarjan), each after all those that it leads to.
pub(crate) fn components(edges: &Edges) -> Vec<Component> {
    const FINISHED: usize = usize::MAX;
    // For a node on `open`, the lowest position there that it is known to lead to.
    let mut lowest: Vec<Option<usize>> = vec![None; edges.len()];
    let (mut open, mut path, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..edges.len() {
        let mut entering = Some(root).filter(|&root| lowest[root].is_none());
        loop {
            if let Some(node) = entering.take() {
                lowest[node] = Some(open.len());
                path.push((node, open.len(), 0));
                open.push(node);
            }
            let Some((node, position, next_edge)) = path.last_mut() else {
                break;
            };
            match edges[*node].get(*next_edge) {
                Some(&next) if lowest[next].is_none() => entering = Some(next),
                Some(&next) => {
                    lowest[*node] = lowest[*node].min(lowest[next]);
                    *next_edge += 1;
                }
                None => {
                    if lowest[*node] == Some(*position) {
                        let mut nodes = open.split_off(*position);
                        nodes.iter().for_each(|&it| lowest[it] = Some(FINISHED));
                        nodes.sort_unstable();
                        let is_cycle = nodes.len() > 1 || edges[*node].contains(node);
                        found.push(Component { nodes, is_cycle });
                    }
                    path.pop();
                }
            }
        }
    }
    found
}

/// The same edges, pointing the other way.
pub(crate) fn reversed(edges: &Edges) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    reversed
}

/// For each node, whether it is a goal or leads to one.
pub(crate) fn reaching(edges: &Edges, is_goal: impl Fn(usize) -> bool) -> Vec<bool> {
    let sources = reversed(edges);
    let mut reaches = vec![false; edges.len()];
    let mut pending: Vec<usize> = (0..edges.len()).filter(|&node| is_goal(node)).collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reaches[node], true) {
            pending.extend(&sources[node]);
        }
    }
    reaches
}

/// From each definition to those that it refers to.
pub(crate) fn references(model: &Model) -> Vec<Vec<usize>> {
    let definitions = model.definitions.iter();
    definitions
        .map(|it| it.ty.references().map(|id| id.0).collect())
        .collect()
}

pub(crate) fn mark_recursive(model: &mut Model) {
    for component in components(&references(model)) {
        for node in component.nodes {
            model.definitions[node].recursive = component.is_cycle;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_agree_with_reachability_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let size = random.usize(1..9);
            let targets = |_| {
                (0..random.usize(..3))
                    .map(|_| random.usize(..size))
                    .collect()
            };
            let edges: Vec<Vec<usize>> = (0..size).map(targets).collect();
            let leads = |from: usize, to: usize| reaching(&edges, |node| node == to)[from];
            let found = components(&edges);
            let position = |node| {
                found
                    .iter()
                    .position(|it| it.nodes.contains(&node))
                    .unwrap()
            };
            for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))) {
                assert_eq!(position(a) == position(b), leads(a, b) && leads(b, a));
                assert!(!leads(a, b) || position(b) <= position(a));
                let returns = edges[a].iter().any(|&next| leads(next, a));
                assert_eq!(found[position(a)].is_cycle, returns);
            }
        }
    }
}
