// Many shapes in a few draw calls. Each batch is filled again for each draw.
import * as three from "three";

export class LineBatch {
  readonly object: three.LineSegments;
  private positions: number[] = [];
  private colours: number[] = [];

  constructor() {
    const material = new three.LineBasicMaterial({ vertexColors: true, depthTest: false });
    this.object = new three.LineSegments(new three.BufferGeometry(), material);
    this.object.frustumCulled = false;
  }

  add(ends: three.Vector3[], colour: three.Color): void {
    for (const end of ends) {
      this.positions.push(end.x, end.y, end.z);
      this.colours.push(colour.r, colour.g, colour.b);
    }
  }

  finish(): void {
    this.object.geometry.dispose();
    this.object.geometry = new three.BufferGeometry()
      .setAttribute("position", new three.Float32BufferAttribute(this.positions, 3))
      .setAttribute("color", new three.Float32BufferAttribute(this.colours, 3));
    this.positions = [];
    this.colours = [];
  }
}

export class MeshBatch {
  readonly object = new three.Group();
  private mesh: three.InstancedMesh | undefined;
  private items: [three.Matrix4, three.Color][] = [];

  constructor(
    private readonly geometry: three.BufferGeometry,
    private readonly material: three.Material,
  ) {}

  add(place: three.Matrix4, colour: three.Color): void {
    this.items.push([place, colour]);
  }

  finish(): void {
    const mesh = this.meshFor(this.items.length);
    mesh.count = this.items.length;
    this.items.forEach(([place, colour], index) => {
      mesh.setMatrixAt(index, place);
      mesh.setColorAt(index, colour);
    });
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    this.items = [];
  }

  private meshFor(count: number): three.InstancedMesh {
    if (this.mesh && count <= this.mesh.instanceMatrix.count) return this.mesh;
    this.mesh?.dispose();
    this.mesh = new three.InstancedMesh(this.geometry, this.material, 2 * count + 1);
    this.mesh.frustumCulled = false;
    this.mesh.setColorAt(0, new three.Color());
    this.object.clear().add(this.mesh);
    return this.mesh;
  }
}
