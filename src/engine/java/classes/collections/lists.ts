import { defineClass, JavaObject, type JavaValue, raise } from "../../definition.js";
import { javaEquals, javaHash, javaText } from "../../objects.js";
import { Cursor, enumerationOf, ListStore, listOf, naturalOrder, type Order, type Store } from "./stores.js";

export type Collection = JavaObject<Store>;

export function addAll(store: Store, items: readonly JavaValue[]): boolean {
  return [...items].map((item) => store.add(item)).includes(true);
}

function removeWhere(store: Store, isUnwanted: (item: JavaValue) => boolean): boolean {
  const places = store.items().flatMap((item, index) => (isUnwanted(item) ? [index] : []));
  for (const index of places.reverse()) store.removeAt(index);
  return places.length > 0;
}

export function sort(array: JavaValue[], order: Order = naturalOrder): void {
  array.sort(order);
}

export const listText = (items: readonly JavaValue[]): string => `[${items.map((item) => javaText(item)).join(", ")}]`;

export const sameItems = (a: readonly JavaValue[], b: readonly JavaValue[]): boolean =>
  a.length === b.length && a.every((item, index) => javaEquals(item, b[index]));

const collection = defineClass<Store>({
  name: "java.util.Collection",
  supertypes: ["java.lang.Iterable"],
  methods: {
    "int size()": (store) => store.size,
    "boolean isEmpty()": (store) => store.size === 0,
    "boolean contains(Object)": (store, value) => store.has(value),
    "boolean containsAll(java.util.Collection)": (store, { state }: Collection) =>
      state.items().every((item) => store.has(item)),
    "boolean add(Object)": (store, value) => store.add(value),
    "boolean addAll(java.util.Collection)": (store, { state }: Collection) => addAll(store, state.items()),
    "boolean remove(Object)": (store, value) => store.remove(value),
    "boolean removeAll(java.util.Collection)": (store, { state }: Collection) =>
      removeWhere(store, (item) => state.has(item)),
    "boolean retainAll(java.util.Collection)": (store, { state }: Collection) =>
      removeWhere(store, (item) => !state.has(item)),
    "void clear()": (store) => removeWhere(store, () => true),
    "java.util.Iterator iterator()": (store) => new JavaObject("java.util.Iterator", new Cursor(store.items(), store)),
    "Object[] toArray()": (store) => [...store.items()],
    "Object[] toArray(Object[])": (store) => [...store.items()],
    "String toString()": (store) => listText(store.items()),
  },
});

const get = (list: ListStore, index: number) => list.array[list.checked(index)];
const insert = (list: ListStore, index: number, value: JavaValue) =>
  list.array.splice(list.checked(index, 1), 0, value);

function set(list: ListStore, index: number, value: JavaValue): JavaValue {
  return list.array.splice(list.checked(index), 1, value)[0];
}

const list = defineClass<ListStore>({
  name: "java.util.List",
  supertypes: ["java.util.Collection"],
  methods: {
    "Object get(int)": get,
    "Object set(int, Object)": set,
    "void add(int, Object)": insert,
    "boolean addAll(int, java.util.Collection)"(store, index: number, { state }: Collection) {
      store.array.splice(store.checked(index, 1), 0, ...state.items());
      return state.size > 0;
    },
    "Object remove(int)": (store, index: number) => store.removeAt(index),
    "int indexOf(Object)": (store, value) => store.indexOf(value),
    "int lastIndexOf(Object)": ({ array }, value) => array.findLastIndex((item) => javaEquals(value, item)),
    "java.util.List subList(int, int)": (store, from: number, to: number) =>
      listOf(store.array.slice(store.checked(from, 1), store.checked(to, 1))),
    "java.util.Iterator listIterator()": (store) =>
      new JavaObject("java.util.Iterator", new Cursor(store.array, store)),
    "void sort(java.util.Comparator)": ({ array }, { state }: JavaObject<Order>) => sort(array, state),
    "boolean equals(Object)": ({ array }, other) =>
      other instanceof JavaObject && other.state instanceof ListStore && sameItems(array, other.state.array),
    "int hashCode()": ({ array }) => array.reduce((hash: number, item) => (hash * 31 + javaHash(item)) | 0, 1),
  },
});

function listClass(name: string, supertypes: string[], methods: Record<string, Method> = {}) {
  return defineClass<ListStore>({
    name,
    supertypes,
    constructors: {
      "()": () => new ListStore(),
      "(int)": () => new ListStore(),
      "(java.util.Collection)": ({ state }: Collection) => new ListStore([...state.items()]),
    },
    methods: { "Object clone()": ({ array }) => new JavaObject(name, new ListStore([...array])), ...methods },
  });
}

type Method = (store: ListStore, ...args: never[]) => JavaValue;

function filled({ array }: ListStore, exception = "java.util.NoSuchElementException"): JavaValue[] {
  return array.length > 0 ? array : raise(exception);
}

const linkedList = listClass("java.util.LinkedList", ["java.util.List", "java.util.Deque", "java.util.Queue"], {
  "void addFirst(Object)": ({ array }, value) => array.unshift(value),
  "void addLast(Object)": (store, value) => store.add(value),
  "void push(Object)": ({ array }, value) => array.unshift(value),
  "boolean offer(Object)": (store, value) => store.add(value),
  "Object getFirst()": (store) => filled(store)[0],
  "Object getLast()": (store) => filled(store).at(-1),
  "Object removeFirst()": (store) => filled(store).shift(),
  "Object removeLast()": (store) => filled(store).pop(),
  "Object remove()": (store) => filled(store).shift(),
  "Object pop()": (store) => filled(store).shift(),
  "Object peek()": ({ array }) => array[0],
  "Object poll()": ({ array }) => array.shift(),
});

const vector = listClass("java.util.Vector", ["java.util.List"], {
  "void addElement(Object)": (store, value) => store.add(value),
  "Object elementAt(int)": get,
  "Object firstElement()": (store) => filled(store)[0],
  "Object lastElement()": (store) => filled(store).at(-1),
  "void insertElementAt(Object, int)": (store, value, index) => insert(store, index, value),
  "void setElementAt(Object, int)": (store, value, index) => set(store, index, value),
  "boolean removeElement(Object)": (store, value) => store.remove(value),
  "void removeElementAt(int)": (store, index) => store.removeAt(index),
  "void removeAllElements()": ({ array }) => array.splice(0),
  "java.util.Enumeration elements()": ({ array }) => enumerationOf(array),
});

const EMPTY_STACK = "java.util.EmptyStackException";

const stack = listClass("java.util.Stack", ["java.util.Vector"], {
  "Object push(Object)": (store, value) => store.add(value) && value,
  "Object pop()": (store) => filled(store, EMPTY_STACK).pop(),
  "Object peek()": (store) => filled(store, EMPTY_STACK).at(-1),
  "boolean empty()": ({ size }) => size === 0,
});

const iterator = defineClass<Cursor>({
  name: "java.util.Iterator",
  methods: {
    "boolean hasNext()": (cursor) => cursor.hasNext(),
    "Object next()": (cursor) => cursor.next(),
    "void remove()": (cursor) => cursor.remove(),
  },
});

const enumeration = defineClass<Cursor>({
  name: "java.util.Enumeration",
  methods: {
    "boolean hasMoreElements()": (cursor) => cursor.hasNext(),
    "Object nextElement()": (cursor) => cursor.next(),
  },
});

function tokens(text: string, delimiters = " \t\n\r\f", keepsDelimiters = false): Cursor {
  const any = delimiters.replace(/[\\\]^-]/g, "\\$&");
  return new Cursor(text.match(new RegExp(`[^${any}]+${keepsDelimiters ? `|[${any}]` : ""}`, "gu")) ?? []);
}

const tokenizer = defineClass<Cursor>({
  name: "java.util.StringTokenizer",
  supertypes: ["java.util.Enumeration"],
  constructors: {
    "(String)": (text: string) => tokens(text),
    "(String, String)": (text: string, delimiters: string) => tokens(text, delimiters),
    "(String, String, boolean)": tokens,
  },
  methods: {
    "boolean hasMoreTokens()": (cursor) => cursor.hasNext(),
    "String nextToken()": (cursor) => cursor.next(),
    "int countTokens()": (cursor) => cursor.rest().length,
  },
});

export const listClasses = [
  collection,
  list,
  listClass("java.util.ArrayList", ["java.util.List"]),
  linkedList,
  vector,
  stack,
  iterator,
  enumeration,
  tokenizer,
];
