//! The part of a model that clients may know of.

use std::borrow::Cow;

use crate::graph::reachable;
use crate::model::{DefinitionId, Kind, Model, Tool, Type};

/// `model` without its private tools, and without the types that only they use.
pub fn published(model: &Model) -> Cow<'_, Model> {
    if !model.tools.iter().any(|tool| tool.private) {
        return Cow::Borrowed(model);
    }
    let private = model.tools.iter().filter(|tool| tool.private);
    let signatures = private.flat_map(Tool::signatures);
    let doubtful = reachable(model, signatures.map(|it| it.definition));

    let mut public = model.clone();
    public.tools.retain(|tool| !tool.private);
    let others = model.definitions().map(|(id, _)| id);
    let others = others.filter(|id| !doubtful.contains(id));
    let used = public.signatures_mut().map(|it| it.definition);
    let kept = reachable(model, others.chain(used));
    let mut kept: Vec<DefinitionId> = kept.into_iter().collect();
    kept.sort_unstable();

    let renumber = |id: &mut DefinitionId| id.0 = kept.binary_search(id).expect("it is reachable");
    public.definitions = kept.iter().map(|&id| model[id].clone()).collect();
    public
        .signatures_mut()
        .for_each(|it| renumber(&mut it.definition));
    let mut pending: Vec<&mut Type> = public.definitions.iter_mut().map(|it| &mut it.ty).collect();
    while let Some(ty) = pending.pop() {
        match &mut ty.kind {
            Kind::Ref(id) => renumber(id),
            Kind::Object(object) => object.bases.iter_mut().for_each(renumber),
            _ => {}
        }
        pending.extend(ty.children_mut());
    }
    crate::lower::lower(&mut public);
    Cow::Owned(public)
}
