//! The models that emitters throw in place of sprites.

use emberlane::effect::{self, MeshPart};
use emberlane_common::{Code, Quoted};

use super::{AssetCache, mesh, placeholder, pose::Pose};
use crate::{
    document::{Controller, Document, Mesh, MeshKind, Node},
    lower::{Builder, Place},
};

impl AssetCache {
    /// The effect's mesh for the chunk model `name`, unless that model has nothing to draw.
    pub fn chunk(&mut self, name: &str, place: Place<'_>, builder: &mut Builder<'_, '_>) -> Option<usize> {
        if let Some(&row) = self.mesh_of_name.get(name) {
            return row;
        }
        let quoted = Quoted(name);
        let mesh = match self.model(name, builder.context) {
            Ok(model) => {
                if model.nodes.iter().any(|node| node.emitter().is_some()) {
                    let message = format_args!("the emitters of the chunk {quoted} are not run");
                    builder.warn(Code::NO_EFFECT, place, message);
                }
                if !model.nodes.iter().any(|node| visible_mesh(node).is_some()) {
                    builder.warn(
                        Code::NO_EFFECT,
                        place,
                        format_args!("the chunk {quoted} has no mesh to draw"),
                    );
                }
                self.bake(&model, builder)
            }
            Err(error) => {
                builder.warn(
                    error.code,
                    place,
                    format_args!("drawing a stand-in for the chunk {quoted}: {error}"),
                );
                placeholder::chunk()
            }
        };
        let row = (!mesh.triangles.is_empty()).then(|| {
            builder.effect.meshes.push(mesh);
            builder.effect.meshes.len() - 1
        });
        self.mesh_of_name.insert(name.to_owned(), row);
        row
    }

    /// All of a model's meshes in their rest pose, each as one part.
    fn bake(&mut self, model: &Document, builder: &mut Builder<'_, '_>) -> effect::Mesh {
        let mut baked = effect::Mesh::default();
        for (node, pose) in model.nodes.iter().zip(Pose::all_of(model)) {
            let Some(mesh) = visible_mesh(node) else { continue };
            let place = Place::new(model, node.span());
            if !builder.spend(3 * mesh.faces.len(), place) {
                break;
            }
            let first = baked.positions.len();
            mesh::append(mesh, &pose, &mut baked);
            let positions = baked.positions[first..].iter_mut().flat_map(|position| position.as_mut());
            let uvs = baked.uvs[first..].iter_mut().flat_map(|uv| uv.as_mut());
            builder.clamp_all("a vertex", positions.chain(uvs), place);
            baked.parts.push(self.part(model, node, mesh, builder));
        }
        baked
    }

    fn part(
        &mut self,
        model: &Document,
        node: &Node,
        mesh: &Mesh,
        builder: &mut Builder<'_, '_>,
    ) -> MeshPart {
        let mut part = MeshPart::new(mesh.faces.len());
        if let Some(name) = &mesh.bitmap {
            part.texture = self.bitmap(name, Place::new(model, name.span), builder);
        }
        let [red, green, blue] = mesh.diffuse;
        part.color =
            [red, green, blue, node.rest(Controller::Alpha)[0]].map(|level| level.clamp(0.0, 1.0)).into();

        let glow =
            node.tracks.get(Controller::SelfIllumColor).filter(|track| track.first_value() != [0.0; 4]);
        if let Some(glow) = glow {
            let ([red, green, blue, _], place) = (glow.first_value(), Place::new(model, glow.span));
            let field = format!("{}.selfillumcolor", *node.name);
            builder.expose(&model.name, &field, format_args!("{red} {green} {blue}"), place);
        }
        part
    }
}

fn visible_mesh(node: &Node) -> Option<&Mesh> {
    node.mesh().filter(|mesh| mesh.render && mesh.kind != MeshKind::Walk && !mesh.faces.is_empty())
}
