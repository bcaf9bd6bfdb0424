; about: C's string functions, on private and constant memory; an address is given as its index, and null as -1
; portable: yes
; run: k global=1
; out: i32 11 4 4 -1 7 11 9 -1 6 -1 4 4 4 -4 0 0 -4 -407 81 1 0
target triple = "spirv64"

@help = private constant [5 x i8] c"help\00"
@rest = private constant [9 x i8] c"o world!\00"
@part = private constant [4 x i8] c"wor\00"
@set = private constant [4 x i8] c"leh\00"
@number = private constant [8 x i8] c" \09-407x\00"

declare ptr @strncpy(ptr, ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare ptr @strncat(ptr, ptr, i64)
declare i64 @strlen(ptr)
declare i64 @strnlen(ptr, i64)
declare ptr @memchr(ptr, i32, i64)
declare ptr @memrchr(ptr, i32, i64)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @strstr(ptr, ptr)
declare ptr @strpbrk(ptr, ptr)
declare i64 @strspn(ptr, ptr)
declare i64 @strcspn(ptr, ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @atoi(ptr)
declare i32 @toupper(i32)
declare i32 @ispunct(i32)
declare i32 @isxdigit(i32)

define internal void @put(ptr %out, i64 %i, i32 %x) {
  %at = getelementptr i32, ptr %out, i64 %i
  store i32 %x, ptr %at
  ret void
}

define internal void @put_size(ptr %out, i64 %i, i64 %size) {
  %x = trunc i64 %size to i32
  call void @put(ptr %out, i64 %i, i32 %x)
  ret void
}

define internal void @put_place(ptr %out, i64 %i, ptr %p, ptr %start) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %start to i64
  %index = sub i64 %a, %b
  %is_null = icmp eq ptr %p, null
  %x = select i1 %is_null, i64 -1, i64 %index
  call void @put_size(ptr %out, i64 %i, i64 %x)
  ret void
}

define spir_kernel void @k(ptr %out) {
  ; "help", cut to "hel", then "hell" and "hello world"
  %s = alloca [16 x i8]
  %copy = call ptr @strcpy(ptr %s, ptr @help)
  %fourth = getelementptr i8, ptr %copy, i64 3
  %empty = getelementptr i8, ptr @set, i64 3
  call ptr @strncpy(ptr %fourth, ptr %empty, i64 5)
  call ptr @strncat(ptr %s, ptr @set, i64 1)
  call ptr @strcat(ptr %s, ptr %empty)
  call ptr @strncat(ptr %s, ptr @rest, i64 7)
  %r0 = call i64 @strlen(ptr %s)
  call void @put_size(ptr %out, i64 0, i64 %r0)
  %r1 = call i64 @strnlen(ptr %s, i64 4)
  call void @put_size(ptr %out, i64 1, i64 %r1)
  %r2 = call ptr @memchr(ptr %s, i32 111, i64 11)
  call void @put_place(ptr %out, i64 2, ptr %r2, ptr %s)
  %r3 = call ptr @memchr(ptr %s, i32 111, i64 4)
  call void @put_place(ptr %out, i64 3, ptr %r3, ptr %s)
  %r4 = call ptr @memrchr(ptr %s, i32 111, i64 11)
  call void @put_place(ptr %out, i64 4, ptr %r4, ptr %s)
  %r5 = call ptr @strchr(ptr %s, i32 0)
  call void @put_place(ptr %out, i64 5, ptr %r5, ptr %s)
  %r6 = call ptr @strrchr(ptr %s, i32 108)
  call void @put_place(ptr %out, i64 6, ptr %r6, ptr %s)
  %r7 = call ptr @strrchr(ptr %s, i32 122)
  call void @put_place(ptr %out, i64 7, ptr %r7, ptr %s)
  %r8 = call ptr @strstr(ptr %s, ptr @part)
  call void @put_place(ptr %out, i64 8, ptr %r8, ptr %s)
  %r9 = call ptr @strstr(ptr %s, ptr @set)
  call void @put_place(ptr %out, i64 9, ptr %r9, ptr %s)
  %r10 = call ptr @strpbrk(ptr %s, ptr @part)
  call void @put_place(ptr %out, i64 10, ptr %r10, ptr %s)
  %r11 = call i64 @strspn(ptr %s, ptr @set)
  call void @put_size(ptr %out, i64 11, i64 %r11)
  %r12 = call i64 @strcspn(ptr %s, ptr @part)
  call void @put_size(ptr %out, i64 12, i64 %r12)
  %r13 = call i32 @strcmp(ptr %s, ptr @set)
  call void @put(ptr %out, i64 13, i32 %r13)
  %r14 = call i32 @strcmp(ptr @part, ptr @part)
  call void @put(ptr %out, i64 14, i32 %r14)
  %r15 = call i32 @strncmp(ptr %s, ptr @help, i64 3)
  call void @put(ptr %out, i64 15, i32 %r15)
  %r16 = call i32 @memcmp(ptr %s, ptr @help, i64 4)
  call void @put(ptr %out, i64 16, i32 %r16)
  %r17 = call i32 @atoi(ptr @number)
  call void @put(ptr %out, i64 17, i32 %r17)
  %r18 = call i32 @toupper(i32 113)
  call void @put(ptr %out, i64 18, i32 %r18)
  %r19 = call i32 @ispunct(i32 33)
  call void @put(ptr %out, i64 19, i32 %r19)
  %r20 = call i32 @isxdigit(i32 71)
  call void @put(ptr %out, i64 20, i32 %r20)
  ret void
}
