// about: more values than any Vulkan version guarantees room for as push constants
// pending: vulkan
// portable: yes
// run: pick global=3
// out: i32 100 140 179
// value: i32 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131 132 133 134 135 136 137 138 139 140 141 142 143 144 145 146 147 148 149 150 151 152 153 154 155 156 157 158 159 160 161 162 163 164 165 166 167 168 169 170 171 172 173 174 175 176 177 178 179
typedef struct { int table[80]; } Settings;
kernel void pick(global int *out, Settings settings) {
  int i = get_global_id(0);
  out[i] = settings.table[min(i * 40, 79)];
}
