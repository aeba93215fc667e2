/** The names and types that text format gives the fields that we read. Their numbers are in `schema.ts`. */

import * as schema from "./schema.ts";
import {
  ArgDef,
  AttrValue,
  FunctionDef,
  MetaGraphDef,
  NodeDef,
  OpDef,
  TensorInfo,
  TensorProto,
} from "./schema.ts";

/** A scalar's kind, or the name of a message below. */
export type FieldType = "integer" | "bool" | "float" | "double" | "bytes" | "DataType" | (string & {});

export interface TextMessage {
  readonly fields: Readonly<Record<string, readonly [number: number, type: FieldType]>>;
  /** Fields that are known and of no use to us. Where this is given, any other name is a mistake in the file. */
  readonly skipped?: readonly string[];
}

function mapOf(value: FieldType): TextMessage {
  return {
    fields: { key: [schema.MapEntry.key, "bytes"], value: [schema.MapEntry.value, value] },
    skipped: [],
  };
}

const attributeValues: TextMessage["fields"] = {
  s: [AttrValue.string, "bytes"],
  i: [AttrValue.integer, "integer"],
  f: [AttrValue.float, "float"],
  b: [AttrValue.bool, "bool"],
  type: [AttrValue.dtype, "DataType"],
  shape: [AttrValue.shape, "TensorShapeProto"],
  tensor: [AttrValue.tensor, "TensorProto"],
};

export const textMessages: Readonly<Record<string, TextMessage>> = {
  SavedModel: { fields: { meta_graphs: [schema.SavedModel.metaGraphs, "MetaGraphDef"] } },
  MetaGraphDef: {
    fields: {
      meta_info_def: [MetaGraphDef.info, "MetaInfoDef"],
      graph_def: [MetaGraphDef.graph, "GraphDef"],
      saver_def: [MetaGraphDef.saver, "SaverDef"],
      collection_def: [MetaGraphDef.collections, "CollectionMap"],
      signature_def: [MetaGraphDef.signatures, "SignatureMap"],
      asset_file_def: [MetaGraphDef.assets, "AssetFileDef"],
      object_graph_def: [MetaGraphDef.objects, "ObjectGraph"],
    },
  },
  MetaInfoDef: {
    fields: {
      stripped_op_list: [schema.MetaInfoDef.ops, "OpList"],
      tags: [schema.MetaInfoDef.tags, "bytes"],
    },
  },
  OpList: { fields: { op: [schema.OpList.ops, "OpDef"] } },
  SaverDef: { fields: { restore_op_name: [schema.SaverDef.restoreOp, "bytes"] } },
  CollectionMap: mapOf("CollectionDef"),
  CollectionDef: {
    fields: {
      node_list: [schema.CollectionDef.nodeList, "NodeList"],
      any_list: [schema.CollectionDef.anyList, "AnyList"],
    },
  },
  NodeList: { fields: { value: [schema.NodeList.names, "bytes"] } },
  AnyList: { fields: { value: [schema.AnyList.values, "Any"] } },
  Any: {
    fields: {
      value: [schema.Any.value, "bytes"],
      "type.googleapis.com/tensorflow.AssetFileDef": [schema.Any.value, "AssetFileDef"],
    },
  },
  AssetFileDef: {
    fields: {
      tensor_info: [schema.AssetFileDef.tensor, "TensorInfo"],
      filename: [schema.AssetFileDef.filename, "bytes"],
    },
  },
  SignatureMap: mapOf("SignatureDef"),
  SignatureDef: {
    fields: {
      inputs: [schema.SignatureDef.inputs, "TensorInfoMap"],
      outputs: [schema.SignatureDef.outputs, "TensorInfoMap"],
    },
  },
  TensorInfoMap: mapOf("TensorInfo"),
  TensorInfo: {
    fields: {
      name: [TensorInfo.name, "bytes"],
      dtype: [TensorInfo.dtype, "DataType"],
      tensor_shape: [TensorInfo.shape, "TensorShapeProto"],
      coo_sparse: [TensorInfo.sparse, "Unread"],
      composite_tensor: [TensorInfo.composite, "Unread"],
    },
  },
  Unread: { fields: {} },
  ObjectGraph: {
    fields: {
      nodes: [schema.ObjectGraph.objects, "SavedObject"],
      concrete_functions: [schema.ObjectGraph.functions, "ConcreteMap"],
    },
  },
  ConcreteMap: mapOf("SavedConcreteFunction"),
  SavedConcreteFunction: { fields: { bound_inputs: [schema.SavedConcreteFunction.captures, "integer"] } },
  SavedObject: {
    fields: {
      children: [schema.SavedObject.children, "ObjectReference"],
      function: [schema.SavedObject.function, "Unread"],
      bare_concrete_function: [schema.SavedObject.concreteFunction, "Unread"],
    },
  },
  ObjectReference: {
    fields: {
      node_id: [schema.ObjectReference.id, "integer"],
      local_name: [schema.ObjectReference.name, "bytes"],
    },
  },

  GraphDef: {
    fields: {
      node: [schema.GraphDef.nodes, "NodeDef"],
      library: [schema.GraphDef.library, "FunctionDefLibrary"],
      versions: [schema.GraphDef.versions, "VersionDef"],
    },
    skipped: ["version", "debug_info"],
  },
  VersionDef: { fields: { producer: [schema.VersionDef.producer, "integer"] } },
  NodeDef: {
    fields: {
      name: [NodeDef.name, "bytes"],
      op: [NodeDef.op, "bytes"],
      input: [NodeDef.inputs, "bytes"],
      device: [NodeDef.device, "bytes"],
      attr: [NodeDef.attributes, "AttributeMap"],
    },
    skipped: ["experimental_debug_info", "experimental_type"],
  },
  FunctionDefLibrary: { fields: { function: [schema.FunctionDefLibrary.functions, "FunctionDef"] } },
  FunctionDef: {
    fields: {
      signature: [FunctionDef.signature, "OpDef"],
      node_def: [FunctionDef.nodes, "NodeDef"],
      ret: [FunctionDef.returns, "StringMap"],
      attr: [FunctionDef.attributes, "AttributeMap"],
      control_ret: [FunctionDef.controlReturns, "StringMap"],
    },
    skipped: ["arg_attr", "resource_arg_unique_id"],
  },
  StringMap: mapOf("bytes"),
  OpDef: {
    fields: {
      name: [OpDef.name, "bytes"],
      input_arg: [OpDef.inputs, "ArgDef"],
      output_arg: [OpDef.outputs, "ArgDef"],
      attr: [OpDef.attributes, "AttrDef"],
      is_stateful: [OpDef.isStateful, "bool"],
    },
  },
  ArgDef: {
    fields: {
      name: [ArgDef.name, "bytes"],
      type: [ArgDef.dtype, "DataType"],
      type_attr: [ArgDef.typeAttribute, "bytes"],
      number_attr: [ArgDef.countAttribute, "bytes"],
      type_list_attr: [ArgDef.typeListAttribute, "bytes"],
    },
  },
  AttrDef: {
    fields: { name: [schema.AttrDef.name, "bytes"], default_value: [schema.AttrDef.fallback, "AttrValue"] },
  },
  AttributeMap: mapOf("AttrValue"),
  AttrValue: {
    fields: {
      ...attributeValues,
      list: [AttrValue.list, "ListValue"],
      func: [AttrValue.function, "NameAttrList"],
    },
    skipped: ["placeholder"],
  },
  ListValue: {
    fields: { ...attributeValues, func: [schema.ListValue.functions, "NameAttrList"] },
    skipped: [],
  },
  NameAttrList: {
    fields: {
      name: [schema.NameAttrList.name, "bytes"],
      attr: [schema.NameAttrList.attributes, "AttributeMap"],
    },
    skipped: [],
  },
  TensorShapeProto: {
    fields: {
      dim: [schema.TensorShapeProto.dims, "Dim"],
      unknown_rank: [schema.TensorShapeProto.unknownRank, "bool"],
    },
    skipped: [],
  },
  Dim: { fields: { size: [schema.Dim.size, "integer"] }, skipped: ["name"] },
  TensorProto: {
    fields: {
      dtype: [TensorProto.dtype, "DataType"],
      tensor_shape: [TensorProto.shape, "TensorShapeProto"],
      tensor_content: [TensorProto.content, "bytes"],
      float_val: [TensorProto.floats, "float"],
      double_val: [TensorProto.doubles, "double"],
      int_val: [TensorProto.ints, "integer"],
      string_val: [TensorProto.strings, "bytes"],
      scomplex_val: [TensorProto.complex64s, "float"],
      int64_val: [TensorProto.int64s, "integer"],
      bool_val: [TensorProto.bools, "bool"],
      dcomplex_val: [TensorProto.complex128s, "double"],
      half_val: [TensorProto.halves, "integer"],
      uint32_val: [TensorProto.uint32s, "integer"],
      uint64_val: [TensorProto.uint64s, "integer"],
    },
    skipped: ["version_number", "resource_handle_val", "variant_val", "float8_val"],
  },
};

/** `DataType`'s names without their `DT_`, in order of number. */
const dataTypeNames =
  `INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32 BFLOAT16
  QINT16 QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E4M3FNUZ
  FLOAT8_E4M3B11FNUZ FLOAT8_E5M2FNUZ INT4 UINT4 INT2 UINT2`.split(/\s+/);

/** A reference to a type is 100 above it. */
export function dataTypeNamed(name: string): number | undefined {
  const [, base, reference] = /^DT_(\w+?)(_REF)?$/.exec(name) ?? [];
  const number = dataTypeNames.indexOf(base);
  return number < 0 ? undefined : number + (reference ? 100 : 0);
}
